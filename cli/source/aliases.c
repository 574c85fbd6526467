/* Directories are told apart by their ids, as a mount gives one directory two real paths. */
#include "source/aliases.h"

#include "base/memory.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#define ALIAS_ERROR ((struct error){.reason = "a link or a mount leads back into the original"})

static struct error unknown(int number)
{
    return (struct error){"cannot tell whether it is the original", number};
}

/* Looks at the directory that holds the first `length` bytes of a real path. */
static bool stat_holder(const char *path, size_t *length, struct stat *status)
{
    while (*length > 0 && path[--*length] != '/')
        continue;
    char *holder = require_memory(strndup(path, *length + 1));
    const bool is_found = path_stat(AT_FDCWD, holder, status, 0);
    free(holder);
    return is_found;
}

/*
 * Whether a real path in the copy lies under the original. One tree may lie inside the other, so it
 * goes up from the file, and the first root that it meets decides.
 */
static struct error check_roots(const char *path, struct file_id original, struct file_id copy)
{
    for (size_t length = strlen(path); length > 0;) {
        struct stat holder;
        if (!stat_holder(path, &length, &holder))
            return unknown(errno);
        if (file_id_matches(original, &holder))
            return ALIAS_ERROR;
        if (file_id_matches(copy, &holder))
            break;
    }
    return NO_ERROR;
}

/* Whether links on both sides lead to one name in one directory, which may be in neither tree. */
static struct error check_entries(const char *original, const char *copy)
{
    struct stat first;
    struct stat second;
    if (!text_equals(path_base_name(original), path_base_name(copy)))
        return NO_ERROR;
    if (!stat_holder(original, &(size_t){strlen(original)}, &first) ||
        !stat_holder(copy, &(size_t){strlen(copy)}, &second))
        return unknown(errno);
    return file_id_matches(file_id_of(&first), &second) ? ALIAS_ERROR : NO_ERROR;
}

static struct error check_links(const struct walk *original, const struct walk *copy)
{
    char *real_original = path_real(NULL, original->path);
    char *real_copy = real_original ? path_real(NULL, copy->path) : NULL;
    struct error error = real_copy ? check_entries(real_original, real_copy) : unknown(errno);
    if (real_copy && !error_is_set(error))
        error = check_roots(real_copy, original->root_id, copy->root_id);
    free(real_original);
    free(real_copy);
    return error;
}

struct error alias_check_paths(const struct walk *original, const struct walk *copy)
{
    if (file_id_equals(walk_directory_id(original), walk_directory_id(copy)))
        return ALIAS_ERROR;
    return original->has_followed || copy->has_followed ? check_links(original, copy) : NO_ERROR;
}

char *alias_other_path(const struct settings *settings, const struct job *job)
{
    return path_join(job->role == ROLE_COPY ? settings->operands[0] : settings->against,
                     job->name + job->request.hidden);
}

struct error alias_check_mount(const struct settings *settings, const struct job *job, int fd,
                               const struct stat *status)
{
    /*
     * If the system can't tell a mount point, each file of the copy that has one link is checked.
     * With no second link, only a mount could give it the original's inode.
     */
    if (!platform_is_mount_point(fd, job->role == ROLE_COPY && status->st_nlink == 1))
        return NO_ERROR;
    struct stat other;
    char *path = alias_other_path(settings, job);
    const int error = path_stat(AT_FDCWD, path, &other, 0) ? 0 : errno;
    free(path);
    if (error != 0)
        return unknown(error);
    return file_id_matches(file_id_of(status), &other) ? ALIAS_ERROR : NO_ERROR;
}
