/* Atomic replacement: a temporary file beside the target, and then a rename. */
#include "base/replacement.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/io.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"

#include <castagnoli.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_TRIES = 1000 };
enum { CHECKED_LETTERS = 3, ALPHABET_SIZE = sizeof TEXT_LETTERS_AND_DIGITS - 1 };

bool replacement_is_temporary(const char *name)
{
    return text_starts_with(name, TEMPORARY_PREFIX) &&
           strlen(name) == strlen(TEMPORARY_PREFIX "XXXXXX") &&
           text_is_made_of(name + strlen(TEMPORARY_PREFIX), TEXT_LETTERS_AND_DIGITS);
}

/*
 * A temporary file's name ends in three random letters, and three more that are computed from
 * those. That tells our own leftovers from a user's file with a similar name.
 */
static void add_check(char *letters)
{
    uint32_t check = castagnoli_crc32c(0, letters, CHECKED_LETTERS);
    for (size_t i = 0; i < CHECKED_LETTERS; i++, check /= ALPHABET_SIZE)
        letters[CHECKED_LETTERS + i] = TEXT_LETTERS_AND_DIGITS[check % ALPHABET_SIZE];
}

bool replacement_is_ours(const char *name)
{
    char letters[] = "XXXXXX";
    if (!replacement_is_temporary(name))
        return false;
    memcpy(letters, name + strlen(TEMPORARY_PREFIX), CHECKED_LETTERS);
    add_check(letters);
    return text_ends_with(name, letters);
}

bool replacement_is_lock(const char *name)
{
    return replacement_is_temporary(name) &&
           text_is_made_of(name + strlen(TEMPORARY_PREFIX), "0123456789abcdef");
}

/* Fills in the XXXXXX at the end of `path`. */
static int create_temporary(char *path, mode_t mode)
{
    char *letters = path + strlen(path) - strlen("XXXXXX");
    int fd = -1;
    errno = EEXIST;
    for (int tries = 0; fd < 0 && errno == EEXIST && tries < MOST_TRIES; tries++) {
        uint64_t random = clock_now();
        for (size_t i = 0; i < CHECKED_LETTERS; i++, random /= ALPHABET_SIZE)
            letters[i] = TEXT_LETTERS_AND_DIGITS[random % ALPHABET_SIZE];
        add_check(letters);
        fd = interrupt_create_temporary(path, mode);
    }
    return fd;
}

/* The lock's name is computed from the target's, so that a second process finds the same lock. */
char *replacement_lock_path(const char *target)
{
    const char *base = path_base_name(target);
    char name[sizeof TEMPORARY_PREFIX "XXXXXX"];
    (void)snprintf(name, sizeof name, TEMPORARY_PREFIX "%06" PRIx32,
                   castagnoli_crc32c(0, base, strlen(base)) >> 8);
    return path_beside(target, name);
}

/* Not realpath(), which refuses a link to a file that is yet to be made. */
char *replacement_target(const char *start)
{
    char *path = xstrdup(start);
    for (int links = 0; path && links <= MOST_LINKS; links++) {
        char *link = path_read_link(AT_FDCWD, path);
        if (!link && (errno == EINVAL || errno == ENOENT))
            return path;
        char *next = link ? path_beside(path, link) : NULL;
        free(link);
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
    return result == 0 || errno == EPERM || errno == EACCES || errno == EINVAL ||
           errno == ENOTSUP || errno == ENOSYS;
}

/*
 * Gives the new file the old one's mode. If it could not be given the old group, its group gets
 * only the rights that the old file gave to everyone.
 */
static bool inherit_mode(int fd, const struct stat *old)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    const mode_t as_others = (mode_t)((old->st_mode & S_IRWXO) << 3);
    const mode_t group = status.st_gid == old->st_gid ? S_IRWXG : as_others;
    return is_done_or_impossible(fchmod(fd, old->st_mode & (S_IRWXU | group | S_IRWXO)));
}

/*
 * Gives the new file the old one's group, permissions and owner. If there is an ACL, copying it
 * sets the mode too. Copying only the mode would be unsafe, as its group bits are then the ACL's
 * mask, which may allow more than the group had.
 */
static bool inherit(int fd, const struct replacement *replacement)
{
    const struct stat *old = &replacement->old;
    bool has_acl;
    return is_done_or_impossible(fchown(fd, (uid_t)-1, old->st_gid)) &&
           platform_copy_acl(replacement->target, fd, &has_acl) &&
           (has_acl || inherit_mode(fd, old)) &&
           is_done_or_impossible(fchown(fd, old->st_uid, (gid_t)-1));
}

int replacement_open(struct replacement *replacement, const char *path, const struct stat *existing)
{
    *replacement = (struct replacement){.target = replacement_target(path)};
    /* A rename would ignore that the file is read-only. */
    if (!replacement->target || (existing && access(replacement->target, W_OK) != 0))
        return -1;
    char *pattern = path_beside(replacement->target, TEMPORARY_PREFIX "XXXXXX");
    /* The system applies the umask or the directory's default ACL, as it does for a shell's `>`. */
    const int fd = create_temporary(pattern, existing ? 0600 : 0666);
    if (fd < 0) {
        free(pattern);
        return -1;
    }
    replacement->temporary = pattern;
    replacement->old = existing ? *existing : (struct stat){0};
    if (!existing || inherit(fd, replacement))
        return fd;
    io_discard(fd);
    return -1;
}

/*
 * The bits are restored only if the owner and group are the same, or the program would run with
 * somebody else's rights.
 */
bool replacement_restore_set_id(const struct replacement *replacement, int fd)
{
    const struct stat *old = &replacement->old;
    struct stat status;
    if (!(old->st_mode & (S_ISUID | S_ISGID)))
        return true;
    return fstat(fd, &status) == 0 &&
           (status.st_uid != old->st_uid || status.st_gid != old->st_gid ||
            is_done_or_impossible(fchmod(fd, old->st_mode & 07777)));
}

void replacement_keep_temporary(struct replacement *replacement)
{
    interrupt_forget(replacement->temporary);
    free(replacement->temporary);
    replacement->temporary = NULL;
}

bool replacement_commit(struct replacement *replacement)
{
    if (rename(replacement->temporary, replacement->target) != 0)
        return false;
    replacement_keep_temporary(replacement);
    return true;
}

/* A directory that can't be read can't be synced, and some file systems sync none. */
bool replacement_sync(const struct replacement *replacement)
{
    char *directory = path_beside(replacement->target, ".");
    const int fd = path_open(AT_FDCWD, directory, O_RDONLY | O_DIRECTORY);
    const bool is_synced =
        fd >= 0 ? io_sync(fd) || errno == EINVAL || errno == ENOTSUP : errno == EACCES;
    io_discard(fd);
    free(directory);
    return is_synced;
}

void replacement_free(struct replacement *replacement)
{
    if (replacement->temporary)
        unlink(replacement->temporary);
    replacement_keep_temporary(replacement);
    free(replacement->target);
    replacement->target = NULL;
}
