/*
 * A direct read goes straight into its buffer's pages, and a device takes few large pieces much
 * faster than many small ones. So such buffers are cut from huge pages, several from each.
 */
#include "engine/buffers.h"

#include "base/direct.h"
#include "base/macros.h"
#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_BYTES (4 * KIB)
#define HUGE_PAGE_BYTES (2 * MIB)

struct slab {
    struct slab *earlier;
    uint8_t *bytes;
};

void buffers_init(struct buffers *buffers, size_t size, bool is_for_direct_reads)
{
    *buffers = (struct buffers){is_for_direct_reads ? ROUND_UP(size, DIRECT_ALIGNMENT) : size,
                                .is_for_direct_reads = is_for_direct_reads};
}

static bool add_slab(struct buffers *buffers)
{
    const size_t unit = buffers->is_for_direct_reads ? HUGE_PAGE_BYTES : PAGE_BYTES;
    const size_t size = ROUND_UP(buffers->size, unit);
    struct slab *slab = malloc(sizeof *slab);
    uint8_t *bytes = slab ? aligned_alloc(unit, size) : NULL;
    if (!bytes) {
        free(slab);
        return false;
    }
    if (buffers->is_for_direct_reads) {
        platform_prefer_huge_pages(bytes, size);
        /* btrfs turns to the cache when a direct read meets a page that was never touched. */
        memset(bytes, 1, size);
    }
    *slab = (struct slab){buffers->latest, bytes};
    buffers->latest = slab;
    buffers->room = size / buffers->size * buffers->size;
    return true;
}

bool buffers_take(struct buffers *buffers, struct buffer *buffer)
{
    if (buffers->room == 0 && !add_slab(buffers))
        return false;
    buffers->room -= buffers->size;
    *buffer = (struct buffer){buffers->latest->bytes + buffers->room, buffers->size};
    return true;
}
