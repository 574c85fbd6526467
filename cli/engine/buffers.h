/* The read buffers. They are left to the process's exit: unmapping one would be 2% of a short run. */
#ifndef ENGINE_BUFFERS_H
#define ENGINE_BUFFERS_H

#include "base/direct.h"
#include "digest/multibuffer.h"
#include "engine/input.h"
#include "settings.h"

/* Several lanes share it. With 64 KiB each, reads cost little, and a round stays near the CPU. */
#define WIDE_BUFFER_BYTES (MOST_LANES * DIRECT_ALIGNMENT)

/* A thread past the number of CPUs only waits for storage, and gains nothing by long reads. */
static inline size_t spare_buffer_size(const struct settings *settings)
{
    return settings->buffer_size / (settings->has_buffer_size ? 1 : 2);
}

/* Set `is_direct`, and zero the rest. */
struct buffers {
    bool is_direct;
    struct slab *slab; /* the latest block of memory that they are cut from */
};

/* Fails if there is no memory. */
bool buffers_take(struct buffers *buffers, struct buffer *buffer, size_t size);

#endif
