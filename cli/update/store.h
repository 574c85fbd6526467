/* The manifest's file: locked for the length of an update, and replaced whole. */
#ifndef UPDATE_STORE_H
#define UPDATE_STORE_H

#include "update/catalog.h"

struct store {
    const struct settings *settings;
    char *target; /* the manifest's path, with links followed */
    char *lock_path;
    int lock_fd;
    bool exists;
    struct stamp stamp; /* as it was last read or written */
};

/* Prints its own messages, and fills in the settings' `outputs`. Close it either way. */
bool store_open(struct store *store, struct settings *settings);

/* Unless the error's reason is REPLACEMENT_UNSYNCED_TEXT, a failure leaves the file as it was. */
struct error store_save(struct store *store, struct catalog *catalog);

/* Whether a file to be summed is the manifest, or a temporary file of any run. */
bool store_owns(const struct store *store, const char *path);

void store_close(struct store *store);

#endif
