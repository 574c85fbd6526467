/* CRC-32C from its definition, sharing nothing with the library, and the tests' small helpers. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include <stddef.h>
#include <stdint.h>

uint32_t oracle_crc(uint32_t crc, const uint8_t *data, size_t size);
uint32_t oracle_zeros(uint32_t crc, uint64_t count);

/* A fixed pseudo-random sequence; `state` must not be 0. */
uint64_t next_random(uint64_t *state);
void fill_random(uint8_t *data, size_t size);

/* Ends the program unless the two are equal. `a` and `b` say which case it was. */
void expect_crc(uint32_t actual, uint32_t expected, const char *what, uint64_t a, uint64_t b);

#endif
