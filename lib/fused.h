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
 * and one loop advances all four by a turn at a time. The chains' registers are then moved to the
 * end of the block and added, as in three_way.h. A block is a whole number of turns, MIX_TURNS at
 * most, so every mover comes from a table and short inputs pay nothing to derive one.
 *
 * The including file first defines what chain.h needs, its mix and BLOCK_MOVERS, and:
 *
 *     vector                          the register type
 *     vector_load(data)               at any alignment
 *     vector_repeat(halves)           two uint64_t, into every 128 bits
 *     vector_fold(sum, mover, next)   low * low + high * high + next, in every 128 bits
 *     multiply(a, b)                  the carry-less product of two uint32_t
 */
#ifndef CASTAGNOLI_FUSED_H
#define CASTAGNOLI_FUSED_H

#include "chain.h"
#include "constants.h"

#include <stdbool.h>

#define FOLD_STEP (MIX_VECTORS * sizeof(vector))
#define LANE_STEP (MIX_WORDS * WORD_BYTES)
#define TURN_BYTES (FOLD_STEP + MIX_CHAINS * LANE_STEP)
#define BLOCK_BYTES (MIX_TURNS * TURN_BYTES)

/* Below this, one chain is done before a block has paid for its merge. */
#define FUSE_MIN_BYTES 224

_Static_assert(FOLD_STEP / 16 <= FOLD_DISTANCES, "the table of fold movers is too short");

static inline vector fold(vector sum, size_t distance, vector next)
{
    return vector_fold(sum, vector_repeat(castagnoli_fold_movers[distance / 16 - 1]), next);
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
                                    const block_movers movers)
{
    vector sum = sums[MIX_VECTORS - 1];
    UNROLLED
    for (size_t i = 1; i < MIX_VECTORS; i++)
        sum = fold(sums[MIX_VECTORS - 1 - i], i * sizeof(vector), sum);

    uint64_t moved = 0;
    UNROLLED
    for (size_t i = 0; i < MIX_CHAINS; i++)
        moved ^= multiply((uint32_t)chains[i], movers[i]);

    enum { LAST = sizeof(vector) / WORD_BYTES - 1 };
    uint64_t words[LAST + 1];
    memcpy(words, &sum, sizeof words);
    return (uint32_t)crc_64(chain_words(0, (const uint8_t *)words, LAST), words[LAST] ^ moved);
}

/* `size` is that of the whole input from `data` on. */
static ALWAYS_INLINE uint32_t fuse_block(uint32_t crc, const uint8_t *data, size_t size,
                                         size_t turns, bool prefetches)
{
    const uint8_t *const upcoming = upcoming_block(data, size, BLOCK_BYTES);
    const size_t lane = turns * LANE_STEP;
    const uint8_t *const vectors = data + MIX_CHAINS * lane;
    chain_register chains[MIX_CHAINS] = {crc};
    vector sums[MIX_VECTORS];

    start_sums(sums, vectors);
#pragma GCC unroll 4 /* worth 3% on long inputs */
    for (size_t turn = 1; turn < turns; turn++, data += LANE_STEP) {
        if (prefetches)
            prefetch(upcoming + turn * TURN_BYTES, TURN_BYTES);
        step_sums(sums, vectors + turn * FOLD_STEP);
        step_chains(chains, MIX_CHAINS, data, lane, MIX_WORDS);
    }
    step_chains(chains, MIX_CHAINS, data, lane, MIX_WORDS);
    return merge(chains, sums, BLOCK_MOVERS[turns - 1]);
}

/* Less than a full block: one chain takes what doesn't make a turn, and a block the rest. */
static NEVER_INLINE uint32_t fuse_short(uint32_t crc, const uint8_t *data, size_t size)
{
    const size_t turns = size / TURN_BYTES;
    const size_t odd = size % TURN_BYTES;
    crc = chain(~crc, data, odd);
    return ~(turns > 0 ? fuse_block(crc, data + odd, size - odd, turns, false) : crc);
}

static NEVER_INLINE uint32_t fuse_long(uint32_t crc, const uint8_t *data, size_t size)
{
    crc = ~chain_to_alignment(~crc, &data, &size, sizeof(vector));
    for (; size >= BLOCK_BYTES; size -= BLOCK_BYTES, data += BLOCK_BYTES)
        crc = ~fuse_block(~crc, data, size, MIX_TURNS, true);
    return fuse_short(crc, data, size);
}

static inline uint32_t fused(uint32_t crc, const uint8_t *data, size_t size)
{
    if (LIKELY(size < FUSE_MIN_BYTES))
        return ~chain(~crc, data, size);
    return size < BLOCK_BYTES ? fuse_short(crc, data, size) : fuse_long(crc, data, size);
}

#endif
