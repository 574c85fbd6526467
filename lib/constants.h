/* The shapes of the constants that gen/generate.c derives and writes to constants.c. */
#ifndef CASTAGNOLI_CONSTANTS_H
#define CASTAGNOLI_CONSTANTS_H

#include "mixes.h"

#include <stdint.h>

/* Hidden, so that position-independent code reaches the tables without a look-up. */
#pragma GCC visibility push(hidden)

/* [n][b] is the register after the byte b and then n zero bytes. */
enum { SLICE_BYTES = 8 };
extern const uint32_t castagnoli_slices[SLICE_BYTES][256];

/* [k] is x^(8 * 2^k). */
extern const uint32_t castagnoli_byte_shifts[64];

/*
 * A "mover" for n bytes is x^(8n - 33). The carry-less product of a register and a mover, fed to
 * the crc32 instruction as data, comes out as that register n bytes later: the multiplication of
 * reflected values supplies one more x, and the instruction x^32.
 */
struct tier_mover {
    uint32_t value;
    uint64_t times_nibble[16]; /* carry-less products, for CPUs that can't compute them */
};

struct tier_movers {
    struct tier_mover two_lanes;
    struct tier_mover one_lane;
};
extern const struct tier_movers castagnoli_tier_high;
extern const struct tier_movers castagnoli_tier_middle;
extern const struct tier_movers castagnoli_tier_low;

/* [n] carries the two halves of 128 bits forward by 16 * (n + 1) bytes. */
enum { FOLD_DISTANCES = 16 };
extern const uint64_t castagnoli_fold_movers[FOLD_DISTANCES][2];

/* [n][i] carries a register from the end of lane i to the end of a block of n + 1 turns. */
typedef uint32_t block_movers[MIX_CHAINS];
extern const block_movers castagnoli_block_movers_128[MIX_TURNS];
extern const block_movers castagnoli_block_movers_256[MIX_TURNS];
extern const block_movers castagnoli_block_movers_512[MIX_TURNS];

#pragma GCC visibility pop

#endif
