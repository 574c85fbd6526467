#include "digest/crc.h"

#include <stdlib.h>

struct crc_state {
    castagnoli_kernel *kernel;
    uint32_t crc;
};

void crc_to_bytes(uint32_t crc, uint8_t *big_endian)
{
    for (size_t i = CRC_BYTES; i-- > 0; crc >>= 8)
        big_endian[i] = (uint8_t)crc;
}

uint32_t crc_from_bytes(const uint8_t *big_endian)
{
    uint32_t crc = 0;
    for (size_t i = 0; i < CRC_BYTES; i++)
        crc = crc << 8 | big_endian[i];
    return crc;
}

static void *create(castagnoli_kernel *kernel)
{
    struct crc_state *state = malloc(sizeof *state);
    if (state)
        state->kernel = kernel;
    return state;
}

static void reset(void *context)
{
    struct crc_state *state = context;
    state->crc = 0;
}

static void update(void *context, const void *data, size_t size)
{
    struct crc_state *state = context;
    state->crc = state->kernel(state->crc, data, size);
}

static void finish(void *context, uint8_t *big_endian)
{
    const struct crc_state *state = context;
    crc_to_bytes(state->crc, big_endian);
}

const struct hash_functions crc_functions = {NULL, create, free, reset, update, finish, NULL};
