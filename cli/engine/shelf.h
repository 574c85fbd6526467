/*
 * Lanes in mid-file that no worker holds. Between rounds a lane is only data, so one worker may put
 * it down and another take it up. The scheduler locks the shelf.
 */
#ifndef ENGINE_SHELF_H
#define ENGINE_SHELF_H

#include "engine/lanes.h"

/* Zero it to start. */
struct shelf {
    struct lane *items; /* the oldest job's is last */
    size_t count;
    size_t capacity;
};

/* Leaves the worker with no lanes. */
void shelf_put(struct shelf *shelf, struct lanes *lanes);

/* Fills the worker's lanes up to `most`. The oldest jobs come first, as they hold up the output. */
void shelf_take(struct shelf *shelf, struct lanes *lanes, size_t most);

void shelf_free(struct shelf *shelf);

#endif
