/* The CRCs from their definitions, sharing nothing with the library, and small test helpers. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include <stddef.h>
#include <stdint.h>

struct oracle {
    const char *name;
    unsigned width;
    uint64_t polynomial; /* as the standards write it: not reflected */
    uint64_t check;      /* the published CRC of 123456789 */
};

/* In the order of enum castagnoli_algorithm. */
enum { ORACLE_COUNT = 3 };
extern const struct oracle oracles[ORACLE_COUNT];

uint64_t oracle_crc(const struct oracle *oracle, uint64_t crc, const uint8_t *data, size_t size);
uint64_t oracle_zeros(const struct oracle *oracle, uint64_t crc, uint64_t count);

/* As many ones as the CRC is wide. */
uint64_t oracle_mask(const struct oracle *oracle);

/* A fixed pseudo-random sequence; `state` must not be 0. */
uint64_t next_random(uint64_t *state);
void fill_random(uint8_t *data, size_t size);

/* Ends the program unless the two are equal. `a` and `b` say which case it was. */
void expect_crc(uint64_t actual, uint64_t expected, const char *what, uint64_t a, uint64_t b);

#endif
