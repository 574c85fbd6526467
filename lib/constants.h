/* The shapes of the constants that gen/generate.c derives and writes to constants.c. */
#ifndef CASTAGNOLI_CONSTANTS_H
#define CASTAGNOLI_CONSTANTS_H

#include "tuning.h"

#include <stdint.h>

/* Hidden, so that position-independent code reaches the tables without a look-up. */
#pragma GCC visibility push(hidden)

/* [n][b] is the register after the byte b and then n zero bytes. */
enum { SLICE_BYTES = 8 };
extern const uint32_t castagnoli_slices[SLICE_BYTES][256];

/* [k] is x^(8 * 2^k). */
extern const uint32_t castagnoli_byte_shifts[64];

/*
 * A "multiplier" for n bytes is x^(8n - 33). The carry-less product of a register and a multiplier,
 * fed to the crc32 instruction as data, comes out as that register n bytes later: the
 * multiplication of reflected values supplies one more x, and the instruction x^32.
 */
struct tier_multiplier {
    uint32_t value;
    uint64_t times_nibble[16]; /* carry-less products, for CPUs that can't compute them */
};

struct tier_multipliers {
    struct tier_multiplier two_lanes;
    struct tier_multiplier one_lane;
};
extern const struct tier_multipliers castagnoli_tier_high;
extern const struct tier_multipliers castagnoli_tier_middle;
extern const struct tier_multipliers castagnoli_tier_low;

/* [n] carries the two halves of 128 bits forward by 16 * (n + 1) bytes. */
enum { FOLD_DISTANCES = 16 };
extern const uint64_t castagnoli_fold_multipliers[FOLD_DISTANCES][2];

/* [n][i] carries a register from the end of lane i to the end of a block of n + 1 iterations. */
typedef uint32_t block_multipliers[MIX_CHAINS];
extern const block_multipliers castagnoli_block_multipliers_128[MIX_ITERATIONS];
extern const block_multipliers castagnoli_block_multipliers_256[MIX_ITERATIONS];
extern const block_multipliers castagnoli_block_multipliers_512[MIX_ITERATIONS];

#pragma GCC visibility pop

#endif
