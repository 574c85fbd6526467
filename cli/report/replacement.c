/* Atomic replacement: a temporary file beside the target, and then a rename. */
#include "report/replacement.h"

#include "base/interrupt.h"
#include "base/io.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* Returns a new path: `name` in the directory of `path`. */
static char *beside(const char *path, const char *name)
{
    const size_t length = name[0] == '/' ? 0 : (size_t)(path_base_name(path) - path);
    char *result = malloc(length + strlen(name) + 1);
    if (result)
        stpcpy(stpncpy(result, path, length), name);
    return result;
}

/* Not realpath(), which refuses a link to a file that is yet to be made. */
static char *follow_links(const char *start)
{
    char *path = strdup(start);
    for (int links = 0; path && links <= MOST_LINKS; links++) {
        char link[PATH_MAX + 1];
        const ssize_t length = readlink(path, link, PATH_MAX);
        if (length < 0 && (errno == EINVAL || errno == ENOENT))
            return path;
        link[length < 0 ? 0 : length] = '\0';
        char *next = length < 0 ? NULL : beside(path, link);
        free(path);
        path = next;
    }
    if (path)
        errno = ELOOP;
    free(path);
    return NULL;
}

/* Only root may give a file away, and some file systems have neither owners nor modes. */
static bool is_done_or_impossible(int result)
{
    return result == 0 || errno == EPERM || errno == EINVAL || errno == ENOTSUP;
}

static bool inherit(int fd, const struct stat *existing)
{
    if (existing)
        return is_done_or_impossible(fchown(fd, (uid_t)-1, existing->st_gid)) &&
               is_done_or_impossible(fchown(fd, existing->st_uid, (gid_t)-1)) &&
               is_done_or_impossible(fchmod(fd, existing->st_mode & 07777));
    const mode_t mask = umask(0);
    umask(mask);
    return is_done_or_impossible(fchmod(fd, 0666 & ~mask));
}

int replacement_open(struct replacement *replacement, const char *path, const struct stat *existing)
{
    *replacement = (struct replacement){.target = follow_links(path)};
    /* A rename would ignore that the file is read-only. */
    if (!replacement->target || (existing && access(replacement->target, W_OK) != 0))
        return -1;
    char *pattern = beside(replacement->target, ".crc32c-XXXXXX");
    const int fd = pattern ? interrupt_make_temporary(pattern) : -1;
    if (fd < 0) {
        free(pattern);
        return -1;
    }
    replacement->temporary = pattern;
    if (inherit(fd, existing))
        return fd;
    io_discard(fd);
    return -1;
}

static void forget_temporary(struct replacement *replacement)
{
    interrupt_release_temporary();
    free(replacement->temporary);
    replacement->temporary = NULL;
}

bool replacement_commit(struct replacement *replacement)
{
    if (rename(replacement->temporary, replacement->target) != 0)
        return false;
    forget_temporary(replacement);
    return true;
}

void replacement_free(struct replacement *replacement, bool keeps_temporary)
{
    if (replacement->temporary && !keeps_temporary)
        unlink(replacement->temporary);
    forget_temporary(replacement);
    free(replacement->target);
}
