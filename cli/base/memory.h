/* Allocation that can't fail: without memory, the run tidies up, says so and exits with 1. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

_Noreturn void exit_without_memory(void);

/* Returns its argument, unless that is null. It is for what other functions allocate. */
void *require_memory(void *memory);

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);

/* Returns `items`, perhaps moved, with room for `count` of them. */
void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

/* As qsort(), but `items` may be null, and items that are already in order take only one pass. */
void array_sort(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));

/* Many small allocations that are freed together. Zero it to start. */
struct arena {
    struct arena_block *latest;
    size_t used;
    size_t size;
};

/* Returns room that is aligned for a pointer or a 64-bit number. */
void *arena_take(struct arena *arena, size_t size);

/* These return a string: of the first `length` bytes of a text, or of one text and then another. */
char *arena_copy(struct arena *arena, const char *text, size_t length);
char *arena_join(struct arena *arena, const char *first, const char *second);

void arena_free(struct arena *arena);

#endif
