/*
 * The three-way kernel.
 *
 * The crc32 instruction takes three cycles and one can start every cycle, so a single chain leaves
 * its unit idle two cycles in three. A stripe is therefore cut into three lanes of L bytes, each
 * with its own chain, and the registers A, B and C are merged:
 *
 *     A * x^(16L) + B * x^(8L) + C  (mod P)
 *
 * Deriving the two powers costs more than it saves, so L is one of the three tiers in castagnoli.h.
 *
 * The including file first defines what chain.h needs, and tier_multiply().
 */
#ifndef CASTAGNOLI_THREE_WAY_H
#define CASTAGNOLI_THREE_WAY_H

#include "castagnoli.h"
#include "chain.h"
#include "constants.h"

static ALWAYS_INLINE uint32_t three_lanes(uint32_t crc, const uint8_t *data,
                                          const uint8_t *upcoming, size_t lane,
                                          const struct tier_multipliers *multipliers)
{
    chain_register chains[3] = {0};
    const size_t last = lane - WORD_BYTES;
    size_t offset = 0;
    for (; offset + CACHE_LINE_BYTES <= last; offset += CACHE_LINE_BYTES) {
        if (lane == CASTAGNOLI_CHUNK_HIGH)
            prefetch(upcoming + 3 * offset, 3 * CACHE_LINE_BYTES, STRIPE_PREFETCH_STRIDE);
        step_chains(chains, 3, data + offset, lane, CACHE_LINE_BYTES / WORD_BYTES);
    }
    step_chains(chains, 3, data + offset, lane, last % CACHE_LINE_BYTES / WORD_BYTES);

    /*
     * The instruction that takes a lane's last word reduces a product for free. The previous
     * stripe's register joins A there, not at its start, so that no chain waits for a merge.
     */
    const chain_register a = crc_64(chains[0], load_bytes(data + last, WORD_BYTES) ^
                                                   tier_multiply(crc, &multipliers->one_lane));
    const chain_register b = chain_words(chains[1], data + lane + last, 1);
    const uint64_t moved = tier_multiply((uint32_t)a, &multipliers->two_lanes) ^
                           tier_multiply((uint32_t)b, &multipliers->one_lane);
    return (uint32_t)crc_64(chains[2], load_bytes(data + 2 * lane + last, WORD_BYTES) ^ moved);
}

/* Takes as many stripes of one tier as there are from the front of the input. */
static ALWAYS_INLINE uint32_t take_tier(uint32_t crc, const uint8_t **data, size_t *size,
                                        size_t lane, const struct tier_multipliers *multipliers)
{
    const size_t stripe = 3 * lane;
    for (; *size >= stripe; *size -= stripe, *data += stripe)
        crc = three_lanes(crc, *data, upcoming_stripe(*data, *size, stripe), lane, multipliers);
    return crc;
}

static NEVER_INLINE uint32_t take_tiers(uint32_t crc, const uint8_t *data, size_t size)
{
    crc = chain_to_alignment(~crc, &data, &size, WORD_BYTES);
    crc = take_tier(crc, &data, &size, CASTAGNOLI_CHUNK_HIGH, &castagnoli_tier_high);
    crc = take_tier(crc, &data, &size, CASTAGNOLI_CHUNK_MIDDLE, &castagnoli_tier_middle);
    crc = take_tier(crc, &data, &size, CASTAGNOLI_CHUNK_LOW, &castagnoli_tier_low);
    return ~chain(crc, data, size);
}

static inline uint32_t three_way(uint32_t crc, const uint8_t *data, size_t size)
{
    if (LIKELY(size < 3 * CASTAGNOLI_CHUNK_LOW))
        return ~chain(~crc, data, size);
    return take_tiers(crc, data, size);
}

#endif
