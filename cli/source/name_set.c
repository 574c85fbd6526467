/*
 * A sorted array of canonical paths. It holds names and not inodes, because a second hard link is
 * another file to list, and because FAT renumbers its inodes.
 */
#include "source/name_set.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

/* The length of the leading directories that two tidy paths share. */
static size_t shared_length(const char *a, const char *b)
{
    size_t shared = 0;
    for (size_t i = 0; a[i] != '\0' && a[i] == b[i]; i++)
        shared = a[i] == '/' ? i : shared;
    return shared;
}

static bool is_link_or_parent(const char *path)
{
    struct stat status;
    return text_ends_with(path, "/..") ||
           (path_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) && S_ISLNK(status.st_mode));
}

/*
 * Finds the last link among the directories of `path`. Neighbours in a list share most of theirs,
 * so only the new ones are looked at: realpath() of each would take the cube of a tree's depth.
 */
static bool find_last_link(struct name_set *set, char *path)
{
    size_t known = set->last_path ? shared_length(set->last_path, path) : 0;
    if (known < set->link_length)
        known = set->link_length = 0;
    for (char *slash = path + known; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        errno = 0;
        char *target = is_link_or_parent(path) ? realpath(path, NULL) : NULL;
        *slash = '/';
        if (!target && errno == ENOMEM)
            return false;
        if (target) {
            free(set->link_target);
            set->link_target = target;
            set->link_length = (size_t)(slash - path);
        }
    }
    return true;
}

/* Links are followed in the directories, but not in the last component. */
static char *canonical(struct name_set *set, const char *base, const char *name)
{
    char *path = path_join(name[0] == '/' ? "/" : base, name);
    if (!path)
        return NULL;
    path_tidy(path);
    const bool is_resolved = find_last_link(set, path);
    free(set->last_path);
    set->last_path = path;
    if (!is_resolved)
        return NULL;
    return path_join(set->link_length > 0 ? set->link_target : "", path + set->link_length + 1);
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
    free(set->last_path);
    free(set->link_target);
}
