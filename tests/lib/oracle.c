/* CRCs a bit at a time. */
#include "oracle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct oracle oracles[ORACLE_COUNT] = {
    {"crc32c", 32, 0x1edc6f41, 0xe3069283},
    {"crc32", 32, 0x04c11db7, 0xcbf43926},
    {"crc64nvme", 64, 0xad93d23594c93659, 0xae8b14860a799888},
};

uint64_t oracle_mask(const struct oracle *oracle)
{
    return UINT64_MAX >> (64 - oracle->width);
}

static uint64_t reflected_polynomial(const struct oracle *oracle)
{
    uint64_t reflected = 0;
    for (unsigned bit = 0; bit < oracle->width; bit++)
        reflected = reflected << 1 | (oracle->polynomial >> bit & 1);
    return reflected;
}

static uint64_t step_bit(uint64_t state, uint64_t polynomial)
{
    return state & 1 ? (state >> 1) ^ polynomial : state >> 1;
}

uint64_t oracle_crc(const struct oracle *oracle, uint64_t crc, const uint8_t *data, size_t size)
{
    const uint64_t polynomial = reflected_polynomial(oracle);
    crc ^= oracle_mask(oracle);
    for (size_t i = 0; i < size; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = step_bit(crc, polynomial);
    }
    return crc ^ oracle_mask(oracle);
}

static uint64_t apply(const uint64_t matrix[64], uint64_t state)
{
    uint64_t image = 0;
    for (int bit = 0; bit < 64; bit++)
        image ^= matrix[bit] & -(state >> bit & 1);
    return image;
}

static void square(uint64_t matrix[64])
{
    uint64_t squared[64];
    for (int bit = 0; bit < 64; bit++)
        squared[bit] = apply(matrix, matrix[bit]);
    memcpy(matrix, squared, sizeof squared);
}

/* A zero bit is a linear map of the register, so a run of them is a power of its matrix. */
uint64_t oracle_zeros(const struct oracle *oracle, uint64_t crc, uint64_t count)
{
    uint64_t matrix[64];
    for (int bit = 0; bit < 64; bit++)
        matrix[bit] = step_bit(UINT64_C(1) << bit, reflected_polynomial(oracle));
    for (int doubling = 0; doubling < 3; doubling++)
        square(matrix);

    crc ^= oracle_mask(oracle);
    for (; count > 0; count >>= 1, square(matrix)) {
        if (count & 1)
            crc = apply(matrix, crc);
    }
    return crc ^ oracle_mask(oracle);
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

void expect_crc(uint64_t actual, uint64_t expected, const char *what, uint64_t a, uint64_t b)
{
    if (actual == expected)
        return;
    printf("%s (%" PRIu64 ", %" PRIu64 "): got %08" PRIx64 ", expected %08" PRIx64 "\n", what, a, b,
           actual, expected);
    exit(EXIT_FAILURE);
}
