/* An array of lanes, sorted by the age of their jobs. */
#include "engine/shelf.h"

#include "base/memory.h"

#include <stdlib.h>

static int compare_youngest_first(const void *a, const void *b)
{
    return ORDER(((const struct lane *)b)->file->position,
                 ((const struct lane *)a)->file->position);
}

void shelf_put(struct shelf *shelf, struct lanes *lanes)
{
    shelf->items = array_reserve(shelf->items, &shelf->capacity, shelf->count + lanes->count,
                                 sizeof *shelf->items);
    while (lanes->count > 0)
        shelf->items[shelf->count++] = lanes->items[--lanes->count];
    array_sort(shelf->items, shelf->count, sizeof *shelf->items, compare_youngest_first);
}

void shelf_take(struct shelf *shelf, struct lanes *lanes, size_t most)
{
    while (shelf->count > 0 && lanes->count < most)
        lanes->items[lanes->count++] = shelf->items[--shelf->count];
}

void shelf_free(struct shelf *shelf)
{
    free(shelf->items);
}
