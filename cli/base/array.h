/* Growing heap arrays. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stddef.h>

/*
 * Returns `items`, perhaps moved, with room for `count` of them. Without memory it sets errno and
 * returns null, and `items` stays valid.
 */
void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

#endif
