/* The workers' read buffers. They are never freed. */
#ifndef ENGINE_BUFFERS_H
#define ENGINE_BUFFERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct buffer {
    uint8_t *bytes;
    size_t size;
};

struct buffers {
    size_t size;
    bool is_for_direct_reads;
    struct slab *latest;
    size_t room; /* in it */
};

void buffers_init(struct buffers *buffers, size_t size, bool is_for_direct_reads);

/* Fails without memory. */
bool buffers_take(struct buffers *buffers, struct buffer *buffer);

#endif
