/* The three-way kernel's carry-less multiplication, for CPUs with no instruction for it. */
#ifndef CASTAGNOLI_TABLE_MULTIPLY_H
#define CASTAGNOLI_TABLE_MULTIPLY_H

#include "chain.h"
#include "constants.h"

static inline uint64_t tier_multiply(uint32_t crc, const struct tier_multiplier *multiplier)
{
    uint64_t product = 0;
    UNROLLED
    for (unsigned shift = 0; shift < 32; shift += 4)
        product ^= multiplier->times_nibble[crc >> shift & 0xf] << shift;
    return product;
}

#endif
