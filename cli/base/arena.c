/* A list of blocks, each larger than the last up to a point, of which only the latest has room. */
#include "base/arena.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *earlier;
    _Alignas(max_align_t) char bytes[];
};

static void *take(struct arena *arena, size_t size, size_t alignment)
{
    size_t start = ROUND_UP(arena->used, alignment);
    if (!arena->latest || start + size > arena->size) {
        const size_t room = MAX(size, MIN(2 * arena->size + KIB, 64 * KIB));
        struct arena_block *block = malloc(sizeof *block + room);
        if (!block)
            return NULL;
        block->earlier = arena->latest;
        *arena = (struct arena){block, .size = room};
        start = 0;
    }
    arena->used = start + size;
    return arena->latest->bytes + start;
}

char *arena_join(struct arena *arena, const char *first, const char *second)
{
    char *copy = take(arena, strlen(first) + strlen(second) + 1, 1);
    if (copy)
        stpcpy(stpcpy(copy, first), second);
    return copy;
}

void *arena_take(struct arena *arena, size_t size)
{
    return take(arena, size, _Alignof(max_align_t));
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *earlier; arena->latest; arena->latest = earlier) {
        earlier = arena->latest->earlier;
        free(arena->latest);
    }
}
