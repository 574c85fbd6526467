/*
 * The fused kernel: carry-less folding and three-way crc32 chains, running at the same time.
 *
 * Folding. Only the message's remainder modulo P matters, so 128 bits of it can be dropped if they
 * are multiplied by x^(8n) mod P and added to the data n bytes later. That is two carry-less
 * multiplies, one for each half, and a vector does it for each 128 bits that it holds. A few vector
 * sums leapfrog along the data like this, are folded into one, and a chain reads that as data.
 *
 * Fusing. The multiplier and the crc32 unit are separate, so each gets its own part of a block,
 *
 *     | lane 0 | lane 1 | lane 2 | vectors |
 *
 * and one loop advances all four by an iteration at a time. The chains' registers are then moved to
 * the end of the block and added, as in three_way.h. A block is a whole number of iterations,
 * MIX_ITERATIONS at most, so every multiplier comes from a table and short inputs pay nothing to
 * derive one.
 *
 * Folding is from Gopal et al., "Fast CRC Computation for Generic Polynomials Using PCLMULQDQ
 * Instruction" (Intel, 2009).
 *
 * The including file first defines what chain.h needs, its mix and BLOCK_MULTIPLIERS, and:
 *
 *     vector                          the register type
 *     vector_load(data)               at any alignment
 *     vector_repeat(halves)           two uint64_t, into every 128 bits
 *     vector_fold(sum, multiplier, next)   low * low + high * high + next, in every 128 bits
 *     multiply(a, b)                  the carry-less product of two uint32_t
 */
#ifndef CASTAGNOLI_FUSED_H
#define CASTAGNOLI_FUSED_H

#include "chain.h"
#include "constants.h"

#include <stdbool.h>

#define FOLD_STEP (MIX_VECTORS * sizeof(vector))
#define LANE_STEP (MIX_WORDS * WORD_BYTES)
#define ITERATION_BYTES (FOLD_STEP + MIX_CHAINS * LANE_STEP)
#define BLOCK_BYTES (MIX_ITERATIONS * ITERATION_BYTES)

/* Below this, one chain is done before a block has paid for its merge. */
#define FUSE_MIN_BYTES 224

_Static_assert(FOLD_STEP / 16 <= FOLD_DISTANCES, "the table of fold multipliers is too short");

static inline vector fold(vector sum, size_t distance, vector next)
{
    return vector_fold(sum, vector_repeat(castagnoli_fold_multipliers[distance / 16 - 1]), next);
}

static ALWAYS_INLINE void start_sums(vector *sums, const uint8_t *data)
{
    UNROLLED
    for (size_t i = 0; i < MIX_VECTORS; i++)
        sums[i] = vector_load(data + i * sizeof(vector));
}

static ALWAYS_INLINE void step_sums(vector *sums, const uint8_t *data)
{
    UNROLLED
    for (size_t i = 0; i < MIX_VECTORS; i++)
        sums[i] = fold(sums[i], FOLD_STEP, vector_load(data + i * sizeof(vector)));
}

static ALWAYS_INLINE uint32_t merge(const chain_register *chains, const vector *sums,
                                    const block_multipliers multipliers)
{
    vector sum = sums[MIX_VECTORS - 1];
    UNROLLED
    for (size_t i = 1; i < MIX_VECTORS; i++)
        sum = fold(sums[MIX_VECTORS - 1 - i], i * sizeof(vector), sum);

    uint64_t moved = 0;
    UNROLLED
    for (size_t i = 0; i < MIX_CHAINS; i++)
        moved ^= multiply((uint32_t)chains[i], multipliers[i]);

    enum { LAST = sizeof(vector) / WORD_BYTES - 1 };
    uint64_t words[LAST + 1];
    memcpy(words, &sum, sizeof words);
    return (uint32_t)crc_64(chain_words(0, (const uint8_t *)words, LAST), words[LAST] ^ moved);
}

/* `size` is that of the whole input from `data` on. */
static ALWAYS_INLINE uint32_t fuse_block(uint32_t crc, const uint8_t *data, size_t size,
                                         size_t iterations, bool prefetches)
{
    const uint8_t *const upcoming = upcoming_block(data, size, BLOCK_BYTES);
    const size_t lane = iterations * LANE_STEP;
    const uint8_t *const vectors = data + MIX_CHAINS * lane;
    chain_register chains[MIX_CHAINS] = {crc};
    vector sums[MIX_VECTORS];

    start_sums(sums, vectors);
#pragma GCC unroll 4 /* worth 3% on long inputs */
    for (size_t iteration = 1; iteration < iterations; iteration++, data += LANE_STEP) {
        if (prefetches)
            prefetch(upcoming + iteration * ITERATION_BYTES, ITERATION_BYTES);
        step_sums(sums, vectors + iteration * FOLD_STEP);
        step_chains(chains, MIX_CHAINS, data, lane, MIX_WORDS);
    }
    step_chains(chains, MIX_CHAINS, data, lane, MIX_WORDS);
    return merge(chains, sums, BLOCK_MULTIPLIERS[iterations - 1]);
}

/* Less than a full block: one chain takes what doesn't make an iteration, and a block the rest. */
static NEVER_INLINE uint32_t fuse_short(uint32_t crc, const uint8_t *data, size_t size)
{
    const size_t iterations = size / ITERATION_BYTES;
    const size_t odd = size % ITERATION_BYTES;
    crc = chain(~crc, data, odd);
    return ~(iterations > 0 ? fuse_block(crc, data + odd, size - odd, iterations, false) : crc);
}

static NEVER_INLINE uint32_t fuse_long(uint32_t crc, const uint8_t *data, size_t size)
{
    crc = ~chain_to_alignment(~crc, &data, &size, sizeof(vector));
    for (; size >= BLOCK_BYTES; size -= BLOCK_BYTES, data += BLOCK_BYTES)
        crc = ~fuse_block(~crc, data, size, MIX_ITERATIONS, true);
    return fuse_short(crc, data, size);
}

static inline uint32_t fused(uint32_t crc, const uint8_t *data, size_t size)
{
    if (LIKELY(size < FUSE_MIN_BYTES))
        return ~chain(~crc, data, size);
    return size < BLOCK_BYTES ? fuse_short(crc, data, size) : fuse_long(crc, data, size);
}

#endif
