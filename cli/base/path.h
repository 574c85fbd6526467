/* Paths of any length, and the identity of the files that they name. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>
#include <sys/stat.h>

/* As openat() and fstatat(), but past PATH_MAX too, with at most two descriptors at a time. */
int path_open(int directory, const char *path, int flags);
bool path_stat(int directory, const char *path, struct stat *status, int flags);

/* What follows the last slash. */
const char *path_base_name(const char *path);

/* Returns a new string, `directory/name`, or null. */
char *path_join(const char *directory, const char *name);

/* A zeroed identity matches no file. */
struct identity {
    bool is_set;
    dev_t device;
    ino_t inode;
};

static inline struct identity identity_of(const struct stat *status)
{
    return (struct identity){true, status->st_dev, status->st_ino};
}

static inline bool identity_matches(struct identity identity, const struct stat *status)
{
    return identity.is_set && identity.device == status->st_dev && identity.inode == status->st_ino;
}

#endif
