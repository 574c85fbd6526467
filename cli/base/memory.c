/* Checked allocation, growing arrays and arenas. */
#include "base/memory.h"

#include "base/interrupt.h"
#include "base/io.h"
#include "base/message.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/*
 * Any thread may run out of memory, so this bypasses the output buffers, which another may be
 * using.
 */
void exit_without_memory(void)
{
    static const char text[] = PROGRAM_NAME ": Cannot allocate memory\n";
    interrupt_tidy();
    io_write_all(STDERR_FILENO, text, strlen(text));
    _exit(EXIT_FAILURE);
}

void *require_memory(void *memory)
{
    if (!memory)
        exit_without_memory();
    return memory;
}

void *xmalloc(size_t size)
{
    return require_memory(malloc(MAX(size, 1)));
}

void *xcalloc(size_t count, size_t size)
{
    return require_memory(calloc(MAX(count, 1), size));
}

char *xstrdup(const char *text)
{
    return require_memory(strdup(text));
}

void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    *capacity = MAX(count, *capacity + *capacity / 2 + 16);
    return require_memory(*capacity <= SIZE_MAX / item_size ? realloc(items, *capacity * item_size)
                                                            : NULL);
}

void array_sort(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    const char *bytes = items;
    size_t i = 1;
    while (i < count && compare(bytes + (i - 1) * item_size, bytes + i * item_size) <= 0)
        i++;
    if (i < count)
        qsort(items, count, item_size, compare);
}

/* An arena is a list of blocks, of which only the latest has room. They grow up to 64 KiB. */
struct arena_block {
    struct arena_block *earlier;
    _Alignas(uint64_t) char bytes[];
};

static void *take(struct arena *arena, size_t size, size_t alignment)
{
    size_t start = ROUND_UP(arena->used, alignment);
    if (!arena->latest || start + size > arena->size) {
        const size_t room = MAX(size, MIN(2 * arena->size + KIB, 64 * KIB));
        struct arena_block *block = xmalloc(sizeof *block + room);
        block->earlier = arena->latest;
        *arena = (struct arena){block, .size = room};
        start = 0;
    }
    arena->used = start + size;
    return arena->latest->bytes + start;
}

void *arena_take(struct arena *arena, size_t size)
{
    return take(arena, size, sizeof(uint64_t));
}

char *arena_copy(struct arena *arena, const char *text, size_t length)
{
    char *copy = memcpy(take(arena, length + 1, 1), text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_join(struct arena *arena, const char *first, const char *second)
{
    char *copy = take(arena, strlen(first) + strlen(second) + 1, 1);
    stpcpy(stpcpy(copy, first), second);
    return copy;
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *earlier; arena->latest; arena->latest = earlier) {
        earlier = arena->latest->earlier;
        free(arena->latest);
    }
}
