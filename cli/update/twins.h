/*
 * A file's time, to the nanosecond, outlasts a rename. So it shows which entry a file used to be,
 * even if another file has since taken that entry's name, as when photos are renumbered.
 */
#ifndef UPDATE_TWINS_H
#define UPDATE_TWINS_H

#include "update/moves.h"

/* Set `catalog`, and zero the rest. It is filled when it is first used. */
struct twins {
    struct catalog *catalog;
    struct twin *items; /* the entries that have such a time, sorted by it */
    size_t count;
};

/* Call it before an entry's sum is replaced, so that the old one can still be found. */
void twins_preserve(struct twins *twins, const struct entry *entry);

/*
 * Finds an entry, other than `own`, that the file is a rotten or a cut version of. It returns a
 * copy, which is in no list; or null.
 */
struct entry *twins_find_spoilt(struct twins *twins, const struct new_file *file,
                                const struct entry *own);

void twins_free(struct twins *twins);

#endif
