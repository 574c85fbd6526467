/*
 * A sorted array of canonical paths. It holds names and not inodes, because a second hard link is
 * another file to list, and because FAT renumbers its inodes.
 */
#include "source/name_set.h"

#include "base/array.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

/* Drops `.` components and extra slashes from an absolute path. */
static void tidy(char *path)
{
    char *to = path;
    for (const char *from = path; *(from += strspn(from, "/"));) {
        const size_t length = strcspn(from, "/");
        if (length != 1 || *from != '.') {
            *to++ = '/';
            memmove(to, from, length);
            to += length;
        }
        from += length;
    }
    *to = '\0';
}

/* A directory that is missing, or past PATH_MAX, can only be tidied. */
static char *resolve(const char *directory)
{
    char *resolved = realpath(directory, NULL);
    if (!resolved && errno != ENOMEM && (resolved = strdup(directory)))
        tidy(resolved);
    return resolved;
}

/* Links are followed in the directory, but not in the last component. */
static char *canonical(struct name_set *set, const char *base, const char *name)
{
    char *directory = path_join(name[0] == '/' ? "/" : base, name);
    if (!directory)
        return NULL;
    directory[path_base_name(directory) - directory] = '\0';
    if (!set->last_resolved || !text_equals(directory, set->last_directory)) {
        free(set->last_resolved);
        set->last_resolved = resolve(directory);
    }
    free(set->last_directory);
    set->last_directory = directory;
    return set->last_resolved ? path_join(set->last_resolved, path_base_name(name)) : NULL;
}

bool name_set_add(struct name_set *set, const char *base, const char *name)
{
    char **names = array_reserve(set->names, &set->capacity, set->count + 1, sizeof *names);
    if (!names)
        return false;
    set->names = names;
    names[set->count] = canonical(set, base, name);
    if (!names[set->count])
        return false;
    set->count++;
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool name_set_find(struct name_set *set, const char *base, const char *name, bool *is_found)
{
    if (!set->is_sorted && set->count > 0)
        qsort(set->names, set->count, sizeof *set->names, compare_names);
    set->is_sorted = true;
    char *key = canonical(set, base, name);
    if (!key)
        return false;
    *is_found =
        set->count > 0 && bsearch(&key, set->names, set->count, sizeof *set->names, compare_names);
    free(key);
    return true;
}

void name_set_free(struct name_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->names[i]);
    free(set->names);
    free(set->last_directory);
    free(set->last_resolved);
}
