#include "oracle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t step_bit(uint32_t state)
{
    return state & 1 ? (state >> 1) ^ 0x82f63b78 : state >> 1;
}

uint32_t oracle_crc(uint32_t crc, const uint8_t *data, size_t size)
{
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = step_bit(crc);
    }
    return ~crc;
}

static uint32_t apply(const uint32_t matrix[32], uint32_t state)
{
    uint32_t image = 0;
    for (int bit = 0; bit < 32; bit++)
        image ^= state >> bit & 1 ? matrix[bit] : 0;
    return image;
}

static void square(uint32_t matrix[32])
{
    uint32_t squared[32];
    for (int bit = 0; bit < 32; bit++)
        squared[bit] = apply(matrix, matrix[bit]);
    memcpy(matrix, squared, sizeof squared);
}

/* A zero bit is a linear map of the register, so a run of them is a power of its matrix. */
uint32_t oracle_zeros(uint32_t crc, uint64_t count)
{
    uint32_t matrix[32];
    for (int bit = 0; bit < 32; bit++)
        matrix[bit] = step_bit(UINT32_C(1) << bit);
    for (int doubling = 0; doubling < 3; doubling++)
        square(matrix);

    crc = ~crc;
    for (; count > 0; count >>= 1, square(matrix)) {
        if (count & 1)
            crc = apply(matrix, crc);
    }
    return ~crc;
}

uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

void fill_random(uint8_t *data, size_t size)
{
    uint64_t state = 0x1edc6f41;
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)(next_random(&state) >> 32);
}

void expect_crc(uint32_t actual, uint32_t expected, const char *what, uint64_t a, uint64_t b)
{
    if (actual == expected)
        return;
    printf("%s (%" PRIu64 ", %" PRIu64 "): got %08" PRIx32 ", expected %08" PRIx32 "\n", what, a, b,
           actual, expected);
    exit(EXIT_FAILURE);
}
