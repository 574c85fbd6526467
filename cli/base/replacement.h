/* A new file that takes a path's place all at once, or not at all. Functions fail with errno. */
#ifndef BASE_REPLACEMENT_H
#define BASE_REPLACEMENT_H

#include <stdbool.h>
#include <sys/stat.h>

struct replacement {
    char *target;    /* the path, with links followed */
    char *temporary; /* beside it; null once it is renamed or removed */
    struct stat old; /* of the file that it replaces; zeroed if there is none */
};

/* Six letters or digits follow it in the name of a temporary file. */
#define TEMPORARY_PREFIX ".crc32c-"

bool replacement_is_temporary(const char *name);

/* Whether the name also has the check that only our own temporary files have. */
bool replacement_is_ours(const char *name);

/* Whether the name is of the form that replacement_lock_path() gives. */
bool replacement_is_lock(const char *name);

/* Returns the new path of a lock file for `target`. It is named as a temporary file is. */
char *replacement_lock_path(const char *target);

/* Returns a new path: `start`, with the links at its end followed. */
char *replacement_target(const char *start);

/*
 * `existing` is null if there is no such file. Returns the descriptor to write to, or -1. The new
 * file has the old one's owner, mode and ACL, but for set-ID bits; or else those of any new file.
 */
int replacement_open(struct replacement *replacement, const char *path,
                     const struct stat *existing);

/* Gives it the old file's set-ID bits. Call it only once the bytes are known to be good. */
bool replacement_restore_set_id(const struct replacement *replacement, int fd);

/* Renames the temporary file to the target. Sync and close its descriptor first. */
bool replacement_commit(struct replacement *replacement);

#define REPLACEMENT_UNSYNCED_TEXT "replaced, but its directory could not be synced"

/* Makes a commit outlast a crash. */
bool replacement_sync(const struct replacement *replacement);

/* Leaves the temporary file for the user. */
void replacement_keep_temporary(struct replacement *replacement);

/* Removes the temporary file, unless it has been kept or committed. */
void replacement_free(struct replacement *replacement);

#endif
