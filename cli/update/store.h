/* The manifest's file: locked for the length of an update, and replaced whole. */
#ifndef UPDATE_STORE_H
#define UPDATE_STORE_H

#include "update/catalog.h"

struct store {
    char *target; /* the manifest's path, with links followed */
    char *lock_path;
    int lock_fd;
    bool exists;
    struct stat status; /* as it was last read or written */
};

/* Both print their own messages. Opening fills in the settings' `outputs`; close it either way. */
bool store_open(struct store *store, struct settings *settings);
bool store_save(struct store *store, const struct settings *settings, struct catalog *catalog);

/* Whether a file to be summed is the manifest, or a temporary file of any run. */
bool store_owns(const struct store *store, const struct settings *settings, const char *path);

void store_close(struct store *store);

#endif
