/* Many small things that are freed together. Zero it to start. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_block *latest;
    size_t used;
    size_t size;
};

/* Returns a copy of `first` followed by `second`, or null. */
char *arena_join(struct arena *arena, const char *first, const char *second);

/* Returns room, aligned for any type, or null. */
void *arena_take(struct arena *arena, size_t size);

void arena_free(struct arena *arena);

#endif
