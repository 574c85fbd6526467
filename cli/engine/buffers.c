/*
 * A direct read goes straight into its buffer's pages, and a device takes a few large stretches of
 * memory much faster than many small ones. So those buffers are cut from huge pages, several from
 * each.
 */
#include "engine/buffers.h"

#include <stdlib.h>
#include <string.h>

struct slab {
    struct slab *earlier;
    uint8_t *bytes;
    size_t room;
};

static bool add_slab(struct buffers *buffers, size_t least)
{
    const size_t page = buffers->is_direct ? 2 * MIB : 4 * KIB;
    const size_t size = ROUND_UP(least, page);
    struct slab *slab = malloc(sizeof *slab);
    uint8_t *bytes = slab ? aligned_alloc(page, size) : NULL;
    if (!bytes) {
        free(slab);
        return false;
    }
    if (buffers->is_direct) {
        platform_prefer_huge_pages(bytes, size);
        /* btrfs turns to the cache when a direct read meets a page that was never touched. */
        memset(bytes, 1, size);
    }
    *slab = (struct slab){buffers->slab, bytes, size / least * least};
    buffers->slab = slab;
    return true;
}

bool buffers_take(struct buffers *buffers, struct buffer *buffer, size_t size)
{
    size = ROUND_UP(size, buffers->is_direct ? DIRECT_ALIGNMENT : 1);
    if ((!buffers->slab || buffers->slab->room < size) && !add_slab(buffers, size))
        return false;
    buffers->slab->room -= size;
    *buffer = (struct buffer){buffers->slab->bytes + buffers->slab->room, size};
    return true;
}
