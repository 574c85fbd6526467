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

/* Returns why it failed, if it did. It fills in the settings' `outputs`. Close it either way. */
struct verdict store_open(struct store *store, struct settings *settings);

/* Unless the error's reason is REPLACEMENT_UNSYNCED_TEXT, a failure leaves the file as it was. */
struct error store_save(struct store *store, struct catalog *catalog);

void store_close(struct store *store);

#endif
