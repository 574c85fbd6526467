/*
 * The fused kernel for CRC-32C: fold.h's folding and chains of crc32, running at the same time.
 *
 * The multiplier and the crc32 unit are separate, so each gets its own part of a stripe,
 *
 *     | lane 0 | lane 1 | lane 2 | vectors |
 *
 * and one loop advances them all by an iteration at a time. The chains' registers are then moved to
 * the end of the stripe and added, as in three_way.h. A stripe is a whole number of iterations, up
 * to the mix's limit, so every multiplier comes from a table and short inputs pay nothing to derive
 * one. One crc32 instruction does the work of Barrett's reduction.
 *
 * The including file first defines what chain.h and fold.h need, and:
 *
 *     MIX(field)         the fields of its mix in tuning.h, and MIX_MULTIPLIERS, the mix's table
 *     FOLD_MIN_BYTES     from this size, folding alone beats one chain
 *     FUSE_MIN_BYTES     from this size, a stripe pays for its merge
 *     FUSE_MAX_BYTES     past this size, the input likely comes from memory, and is folded alone,
 *                        as one stream. With SIZE_MAX, it is fused, prefetching the next stripe.
 */
#ifndef CASTAGNOLI_FUSED_H
#define CASTAGNOLI_FUSED_H

#include "chain.h"
#include "fold.h"

#define CRC32C (&castagnoli_descriptor_crc32c)
#define VECTOR_STEP (MIX(VECTORS) * sizeof(vector))
#define LANE_STEP (MIX(WORDS) * WORD_BYTES)
#define ITERATION_BYTES (VECTOR_STEP + MIX(CHAINS) * LANE_STEP)
#define STRIPE_BYTES (MIX(ITERATIONS) * ITERATION_BYTES)

_Static_assert(MIX(WIDTH) == sizeof(vector), "the mix is for another width");

static inline uint32_t reduce(block total)
{
    return (uint32_t)(crc_64(0, block_low(total)) ^ block_high(total));
}

static ALWAYS_INLINE uint32_t merge(const chain_register *chains, const vector *sums,
                                    const uint32_t *multipliers)
{
    block moved = block_of(0);
    UNROLLED
    for (size_t i = 0; i < MIX(CHAINS); i++)
        moved = block_xor(moved, block_multiply_low(block_of(chains[i]), block_of(multipliers[i])));
    return reduce(block_xor(vector_narrow(total_of_sums(sums, MIX(VECTORS), 0, CRC32C)), moved));
}

/* The crc32s go among the multiplies, so that both units always have work at hand. */
static ALWAYS_INLINE void iterate(chain_register *chains, const uint8_t *lanes, size_t lane,
                                  vector *sums, const uint8_t *vectors)
{
    enum { WORDS = MIX(CHAINS) * MIX(WORDS) };
    const vector powers = vector_repeat(block_load(powers_for(CRC32C, VECTOR_STEP)));
    UNROLLED
    for (size_t word = 0; word < WORDS; word++) {
        const size_t v = word * MIX(VECTORS) / WORDS;
        const size_t c = word % MIX(CHAINS);
        UNROLLED
        for (size_t i = v; i < (word + 1) * MIX(VECTORS) / WORDS; i++) {
            sums[i] = vector_fold(sums[i], powers, vector_load(vectors + i * sizeof(vector)));
            KEEP_IN_PLACE(sums[i], "v");
        }
        chains[c] = chain_words(chains[c], lanes + c * lane + word / MIX(CHAINS) * WORD_BYTES, 1);
        KEEP_IN_PLACE(chains[c], "r");
    }
}

static ALWAYS_INLINE uint32_t fuse_stripe(uint32_t crc, const uint8_t *data, size_t iterations,
                                          const uint8_t *upcoming, bool prefetches)
{
    const size_t lane = iterations * LANE_STEP;
    const uint8_t *vectors = data + MIX(CHAINS) * lane;
    const uint8_t *const end = vectors + iterations * VECTOR_STEP;
    chain_register chains[MIX(CHAINS)] = {crc};
    vector sums[MIX(VECTORS)];

    start_sums(sums, MIX(VECTORS), vectors);
    /* With a counter as well, gcc runs out of registers for six chains. */
    NOT_UNROLLED
    for (vectors += VECTOR_STEP; vectors < end; vectors += VECTOR_STEP, data += LANE_STEP) {
        if (prefetches)
            prefetch(upcoming += ITERATION_BYTES, ITERATION_BYTES, STRIPE_PREFETCH_STRIDE);
        iterate(chains, data, lane, sums, vectors);
        KEEP_AS_POINTER(data);
    }
    step_chains(chains, MIX(CHAINS), data, lane, MIX(WORDS));
    return merge(chains, sums, MIX_MULTIPLIERS[iterations - 1]);
}

static NEVER_INLINE uint32_t fold_alone(uint32_t crc, const uint8_t *data, size_t size)
{
    return ~reduce(fold_to_total((uint32_t)~crc, data, size, CRC32C, false));
}

static ALWAYS_INLINE uint32_t without_fusing(uint32_t crc, const uint8_t *data, size_t size)
{
    return LIKELY(size < FOLD_MIN_BYTES) ? ~chain(~crc, data, size) : fold_alone(crc, data, size);
}

/* Less than a full stripe: what doesn't make an iteration, and then a shorter stripe. */
static NEVER_INLINE uint32_t fuse_short(uint32_t crc, const uint8_t *data, size_t size)
{
    const size_t iterations = size / ITERATION_BYTES;
    const size_t odd = size % ITERATION_BYTES;
    crc =
        FOLD_MIN_BYTES < ITERATION_BYTES ? without_fusing(crc, data, odd) : ~chain(~crc, data, odd);
    return iterations > 0 ? ~fuse_stripe(~crc, data + odd, iterations, NULL, false) : crc;
}

static NEVER_INLINE uint32_t fuse_long(uint32_t crc, const uint8_t *data, size_t size)
{
    const bool prefetches = FUSE_MAX_BYTES == SIZE_MAX;
    if (size > FUSE_MAX_BYTES)
        return (uint32_t)fold_long(crc, data, size, CRC32C);
    crc = chain_to_alignment(~crc, &data, &size, sizeof(vector));
    for (; size >= STRIPE_BYTES; size -= STRIPE_BYTES, data += STRIPE_BYTES)
        crc = fuse_stripe(crc, data, MIX(ITERATIONS), upcoming_stripe(data, size, STRIPE_BYTES),
                          prefetches);
    return fuse_short(~crc, data, size);
}

static inline uint32_t fused(uint32_t crc, const uint8_t *data, size_t size)
{
    if (LIKELY(size < FUSE_MIN_BYTES))
        return without_fusing(crc, data, size);
    return size < STRIPE_BYTES ? fuse_short(crc, data, size) : fuse_long(crc, data, size);
}

#endif
