/* One directory's entries, read whole and sorted, so that its descriptor can be closed at once. */
#ifndef SOURCE_LISTING_H
#define SOURCE_LISTING_H

#include "settings.h"

struct listing_entry {
    int error;   /* why it can't be told what this is, or 0 */
    char name[]; /* a directory's ends in a slash, which sorts whole paths bytewise */
};

struct listing {
    struct listing_entry **entries;
    size_t count;
    size_t capacity;
};

/*
 * Fills a zeroed listing with the regular files and directories that the settings let a walk reach,
 * short of --exclude. Takes over `fd`. Fails with errno; free the listing either way.
 */
bool listing_read(struct listing *listing, int fd, dev_t device, const struct settings *settings);
void listing_free(struct listing *listing);

#endif
