/*
 * Carry-less folding, for any polynomial and any vector width. It is from Gopal et al., "Fast CRC
 * Computation for Generic Polynomials Using PCLMULQDQ Instruction" (Intel, 2009).
 *
 * The register after a message M is M * x^64 mod P, for a P of degree 64. A 32-bit CRC is the same
 * with P * x^32 for P: its register is then the low half of the word, and no step differs.
 *
 * Only the remainder matters, so a block of 16 bytes can be dropped if it is multiplied by
 * x^(8n) mod P and added to the block n bytes later. That is two multiplies, one for each half, and
 * a vector does it for each block that it holds. There are three stages:
 *
 *     1. A few vector sums leapfrog along a long input, each folded into the data a step ahead.
 *     2. Those sums, and each block that is left, are folded straight to 8 bytes past the end, and
 *        added. No multiply waits for another. The total is congruent to M * x^64.
 *     3. Barrett's reduction takes its 128 bits to 64.
 *
 * The including file first defines FOLD_VECTORS, the number of sums, and includes a vector.h:
 *
 *     block, vector                   the register types; they may be one
 *     ..._load(data)                  at any alignment
 *     ..._xor(a, b)
 *     ..._fold(sum, powers, next)     low * low + high * high + next, in each block
 *     block_of(word), block_low(), block_high()
 *     block_shuffle(block, indices)   a zero for each index of 0x80
 *     block_multiply_low(a, b)        a's low half by b's low half
 *     block_multiply_across(a, b)     a's low half by b's high half
 *     vector_repeat(block)
 *     vector_widen(block)             with zeros after it
 *     vector_narrow(vector)           the sum of its blocks
 */
#ifndef CASTAGNOLI_FOLD_H
#define CASTAGNOLI_FOLD_H

#include "compiler.h"
#include "kernels.h"

#define FOLD_STEP (FOLD_VECTORS * sizeof(vector))

/* The hardware's prefetcher stops at the end of a page. From memory, this gains 15% on Ice Lake. */
#define FOLD_PREFETCH_BYTES ((size_t)4096)

_Static_assert(2 * FOLD_STEP < FOLD_POWERS * WORD_BYTES, "the table of powers is too short");

/*
 * The pair that carries a block forward by `distance` bytes. The pairs after it carry the following
 * blocks to the same place. A product of reflected values comes out times x, hence x^(64n - 1).
 */
static inline const uint64_t *powers_for(const struct descriptor *descriptor, size_t distance)
{
    return (const uint64_t *)((const char *)(descriptor->powers + FOLD_POWERS - 1) - distance);
}

static ALWAYS_INLINE void start_sums(vector *sums, size_t count, const uint8_t *data)
{
    UNROLLED
    for (size_t i = 0; i < count; i++)
        sums[i] = vector_load(data + i * sizeof(vector));
}

static ALWAYS_INLINE void step_sums(vector *sums, size_t count, const uint8_t *data,
                                    const struct descriptor *descriptor)
{
    const vector powers = vector_repeat(block_load(powers_for(descriptor, count * sizeof(vector))));
    UNROLLED
    for (size_t i = 0; i < count; i++)
        sums[i] = vector_fold(sums[i], powers, vector_load(data + i * sizeof(vector)));
}

/* Stage 2, for a vector or block that starts `left` bytes before the end. */
static inline const uint64_t *powers_to_end(const struct descriptor *descriptor, size_t left)
{
    return powers_for(descriptor, left - WORD_BYTES);
}

/* Stage 2, for sums that `left` more bytes follow. */
static ALWAYS_INLINE vector total_of_sums(const vector *sums, size_t count, size_t left,
                                          const struct descriptor *descriptor)
{
    vector total = vector_widen(block_of(0));
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        const uint64_t *powers = powers_to_end(descriptor, (count - i) * sizeof(vector) + left);
        total = vector_fold(sums[i], vector_load(powers), total);
    }
    return total;
}

/* Stage 2, for the last `left` bytes: whole blocks, which make less than a step. */
static ALWAYS_INLINE block add_rest(vector total, const uint8_t *end, size_t left,
                                    const struct descriptor *descriptor)
{
    for (; left >= sizeof(vector); left -= sizeof(vector))
        total = vector_fold(vector_load(end - left), vector_load(powers_to_end(descriptor, left)),
                            total);
    block narrow = vector_narrow(total);
    for (; left > 0; left -= sizeof(block))
        narrow =
            block_fold(block_load(end - left), block_load(powers_to_end(descriptor, left)), narrow);
    return narrow;
}

/*
 * Zeros before a message change nothing, so the odd bytes that start it are the end of a block.
 * Returns what they and the register add to the block that follows.
 */
static inline block fold_odd_bytes(block start, const uint8_t *data, size_t count,
                                   const struct descriptor *descriptor)
{
#define ZEROS 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80
    static const uint8_t slide[] = {ZEROS, ZEROS, 0,  1,  2,  3,  4,  5,  6,     7,
                                    8,     9,     10, 11, 12, 13, 14, 15, ZEROS, ZEROS};
    const block head = block_shuffle(block_xor(block_load(data), start), block_load(slide + count));
    const block overhang = block_shuffle(start, block_load(slide + sizeof(block) + count));
    return block_fold(head, block_load(powers_for(descriptor, sizeof(block))), overhang);
}

/* Stages 1 and 2, for at least one block. `start` is the register, not the public CRC. */
static ALWAYS_INLINE block fold_to_total(uint64_t start, const uint8_t *data, size_t size,
                                         const struct descriptor *descriptor, bool prefetches)
{
    const uint8_t *const end = data + size;
    const size_t odd = size % sizeof(block);
    block carry = block_of(start);
    if (!LIKELY(odd == 0))
        carry = fold_odd_bytes(carry, data, odd, descriptor);
    size_t left = size - odd;

    vector sums[FOLD_VECTORS];
    if (!LIKELY(left >= sizeof(vector))) {
        const block first = block_xor(block_load(end - left), carry);
        const block total =
            block_fold(first, block_load(powers_to_end(descriptor, left)), block_of(0));
        return add_rest(vector_widen(total), end, left - sizeof(block), descriptor);
    }
    sums[0] = vector_xor(vector_load(end - left), vector_widen(carry));
    if (LIKELY(left < FOLD_STEP)) {
        left -= sizeof(vector);
        return add_rest(total_of_sums(sums, 1, left, descriptor), end, left, descriptor);
    }
    start_sums(sums + 1, FOLD_VECTORS - 1, end - left + sizeof(vector));
    for (left -= FOLD_STEP; prefetches && left >= FOLD_PREFETCH_BYTES + FOLD_STEP;
         left -= FOLD_STEP) {
        prefetch(end - left + FOLD_PREFETCH_BYTES, FOLD_STEP, CACHE_LINE_BYTES);
        step_sums(sums, FOLD_VECTORS, end - left, descriptor);
    }
    for (; left >= FOLD_STEP; left -= FOLD_STEP)
        step_sums(sums, FOLD_VECTORS, end - left, descriptor);
    return add_rest(total_of_sums(sums, FOLD_VECTORS, left, descriptor), end, left, descriptor);
}

/*
 * The total is H * x^64 + L. The top of H * (x^127 / P) is the exact quotient Q of the total by P,
 * and the remainder is L + Q * P, of which only the low 64 terms are needed. P is given divided by
 * x, to undo the product's own x, so its constant term is added apart.
 */
static inline uint64_t barrett_reduce(block total, const struct descriptor *descriptor)
{
    const block constants = block_load(descriptor->barrett);
    const block quotient = block_multiply_low(total, constants);
    return block_high(block_xor(total, block_multiply_across(quotient, constants))) ^
           (block_low(quotient) & descriptor->constant_term);
}

static ALWAYS_INLINE uint64_t fold_and_reduce(uint64_t crc, const uint8_t *data, size_t size,
                                              const struct descriptor *descriptor, bool prefetches)
{
    const uint64_t ones = descriptor->ones;
    return barrett_reduce(fold_to_total(crc ^ ones, data, size, descriptor, prefetches),
                          descriptor) ^
           ones;
}

static NEVER_INLINE uint64_t fold_long(uint64_t crc, const uint8_t *data, size_t size,
                                       const struct descriptor *descriptor)
{
    return fold_and_reduce(crc, data, size, descriptor, true);
}

static ALWAYS_INLINE uint64_t fold(uint64_t crc, const uint8_t *data, size_t size,
                                   const struct descriptor *descriptor)
{
    if (LIKELY(size >= sizeof(block) && size < 4 * FOLD_PREFETCH_BYTES))
        return fold_and_reduce(crc, data, size, descriptor, false);
    if (size < sizeof(block))
        return castagnoli_portable(crc, data, size, descriptor);
    return fold_long(crc, data, size, descriptor);
}

#endif
