/*
 * Chains of crc32 instructions. The including file first defines chain_register, the type that the
 * instruction works on, and crc_64(), crc_32(), crc_16() and crc_8().
 */
#ifndef CASTAGNOLI_CHAIN_H
#define CASTAGNOLI_CHAIN_H

#include "compiler.h"

static inline uint64_t load_bytes(const uint8_t *data, size_t count)
{
    uint64_t value = 0;
    memcpy(&value, data, count);
    return value;
}

static ALWAYS_INLINE chain_register chain_words(chain_register crc, const uint8_t *data,
                                                size_t words)
{
    UNROLLED
    for (size_t i = 0; i < words; i++)
        crc = crc_64(crc, load_bytes(data + i * WORD_BYTES, WORD_BYTES));
    return crc;
}

/* Advances `count` chains, whose lanes start `lane` bytes apart, by `words` each. */
static ALWAYS_INLINE void step_chains(chain_register *chains, size_t count, const uint8_t *data,
                                      size_t lane, size_t words)
{
    UNROLLED
    for (size_t word = 0; word < words; word++) {
        UNROLLED
        for (size_t i = 0; i < count; i++)
            chains[i] = chain_words(chains[i], data + i * lane + word * WORD_BYTES, 1);
    }
}

/*
 * Short lanes defeat the hardware's prefetcher, so a stripe asks for the next as it goes. The last
 * one asks for itself, to stay inside the input.
 */
static inline const uint8_t *upcoming_stripe(const uint8_t *data, size_t size, size_t stripe)
{
    return size >= 2 * stripe ? data + stripe : data;
}

/* Every other line: CPUs fetch its neighbour too, so asking for all is no faster. */
#define STRIPE_PREFETCH_STRIDE (2 * CACHE_LINE_BYTES)

/* Takes fewer than 16 bytes. */
static inline uint32_t chain_tail(chain_register start, const uint8_t *data, size_t size)
{
    uint32_t crc = (uint32_t)(size & 8 ? chain_words(start, data, 1) : start);
    if (size & 4)
        crc = crc_32(crc, (uint32_t)load_bytes(data + (size & 8), 4));
    if (size & 2)
        crc = crc_16(crc, (uint16_t)load_bytes(data + (size & 12), 2));
    if (size & 1)
        crc = crc_8(crc, data[size & 14]);
    return crc;
}

static ALWAYS_INLINE uint32_t chain(uint32_t start, const uint8_t *data, size_t size)
{
    chain_register crc = start;
    for (; size >= 2 * WORD_BYTES; size -= 2 * WORD_BYTES, data += 2 * WORD_BYTES)
        crc = chain_words(crc, data, 2);
    return LIKELY(size == 0) ? (uint32_t)crc : chain_tail(crc, data, size);
}

/* Takes the bytes before a multiple of `unit`: loads that straddle cache lines cost up to 10%. */
static ALWAYS_INLINE uint32_t chain_to_alignment(uint32_t crc, const uint8_t **data, size_t *size,
                                                 size_t unit)
{
    const size_t count = -(uintptr_t)*data % unit;
    crc = chain(crc, *data, count);
    *data += count;
    *size -= count;
    return crc;
}

#endif
