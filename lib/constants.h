/* The shapes of the constants that gen/generate.c derives and writes to constants.c. */
#ifndef CASTAGNOLI_CONSTANTS_H
#define CASTAGNOLI_CONSTANTS_H

#include "polynomial.h"
#include "tuning.h"

#include <stddef.h>

/* Hidden, so that position-independent code reaches the tables without a look-up. */
#pragma GCC visibility push(hidden)

enum { SLICE_BYTES = 8, FOLD_POWERS = 72, SPARSE_TERMS = 3, SPARSE_MOST_DEGREE = 5275 };

/* A CRC, as data. All three are reflected and inverted, so the polynomial decides the rest. */
struct descriptor {
    /* For fold.h. Counted from the end, [-n] is x^(64n - 1). */
    _Alignas(64) uint64_t powers[FOLD_POWERS];
    uint64_t barrett[2];    /* x^127 / P, and P / x without its highest term */
    uint64_t constant_term; /* all ones, if P has one */

    uint64_t ones; /* as many as it is wide */
    struct modulus modulus;
    uint64_t byte_shifts[64]; /* [k] is x^(8 * 2^k) */

    /* For sparse.h: how far the lower terms of a multiple of P lie below its highest. Or zeros. */
    size_t sparse_gaps[SPARSE_TERMS];

    /* One is set. [n][b] is the register after the byte b and then n zero bytes. */
    const uint32_t (*slices_32)[256];
    const uint64_t (*slices_64)[256];
};
extern const struct descriptor castagnoli_descriptor_crc32c;
extern const struct descriptor castagnoli_descriptor_crc32;
extern const struct descriptor castagnoli_descriptor_crc64nvme;

/* ---- The rest is for CRC-32C's instruction. */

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

/* [n][i] carries a register from the end of lane i to the end of a stripe of n + 1 iterations. */
#define DECLARE_MIX(name)                                                                          \
    extern const uint32_t castagnoli_multipliers_##name[name##_ITERATIONS][name##_CHAINS];
EACH_MIX(DECLARE_MIX)

#pragma GCC visibility pop

#endif
