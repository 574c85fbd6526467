/*
 * Shortens a long input with XOR alone.
 *
 * The 32-bit polynomials have multiples with only four terms, x^d + x^(d-a) + x^(d-b) + 1. Squaring
 * a polynomial over GF(2) doubles its exponents, so the eighth power of one is a multiple too,
 * whose gaps a, b and d count whole bytes. Adding a multiple of P changes no CRC. So any byte can
 * be cleared by XORing it into the bytes a, b and d places later, and all but the last d bytes are
 * cleared in turn. Whatever reaches byte i has come from i - a, i - b and i - d, so a window on the
 * last d is all that is kept, and the input is only read.
 *
 * The including file first defines SPARSE_WIDTH, the bytes to XOR at once.
 */
#ifndef CASTAGNOLI_SPARSE_H
#define CASTAGNOLI_SPARSE_H

#include "compiler.h"
#include "kernels.h"

/* Read and written in place, at any alignment. With memcpy, clang sends each one by the stack. */
typedef uint64_t sparse_unit __attribute__((vector_size(SPARSE_WIDTH), aligned(1), may_alias));

/* The window holds the history and then a stretch of new bytes. Both fit in a level 1 cache. */
enum {
    SPARSE_STEP = 64,
    HISTORY_BYTES = (SPARSE_MOST_DEGREE / SPARSE_STEP + 1) * SPARSE_STEP,
    STRETCH_BYTES = 2 * HISTORY_BYTES,
    WINDOW_BYTES = HISTORY_BYTES + STRETCH_BYTES,
};

struct sparse {
    uint8_t *stretch;
    const uint8_t *sources[SPARSE_TERMS]; /* each gap's length before the stretch */
    size_t kept;                          /* d, rounded up to whole steps */
};

/* The register lies d bytes before the start, from where it reaches only the first bytes. */
static inline struct sparse sparse_begin(uint8_t window[WINDOW_BYTES], uint64_t crc,
                                         const struct descriptor *descriptor)
{
    const size_t *gaps = descriptor->sparse_gaps;
    uint8_t *const stretch = window + HISTORY_BYTES;
    const size_t kept = (gaps[2] / SPARSE_STEP + 1) * SPARSE_STEP;
    memset(stretch - kept, 0, kept);
    for (size_t i = 0; i < WORD_BYTES; i++)
        (stretch - gaps[2])[i] = (uint8_t)((crc ^ descriptor->ones) >> 8 * i);
    return (struct sparse){
        stretch, {stretch - gaps[0], stretch - gaps[1], stretch - gaps[2]}, kept};
}

/* Adds what reaches one step of the stretch to its data. */
static ALWAYS_INLINE void sparse_step(struct sparse sparse, uint8_t *to, const uint8_t *data,
                                      size_t offset)
{
    UNROLLED
    for (size_t i = 0; i < SPARSE_STEP; i += SPARSE_WIDTH) {
        sparse_unit sum = *(const sparse_unit *)(data + offset + i);
        UNROLLED
        for (size_t term = 0; term < SPARSE_TERMS; term++)
            sum ^= *(const sparse_unit *)(sparse.sources[term] + offset + i);
        *(sparse_unit *)(to + offset + i) = sum;
    }
}

static inline size_t sparse_next_stretch(size_t left)
{
    return left < STRETCH_BYTES ? left : STRETCH_BYTES;
}

static inline void sparse_slide(struct sparse sparse, size_t used)
{
    memmove(sparse.stretch - sparse.kept, sparse.stretch + used - sparse.kept, sparse.kept);
}

/*
 * The last `kept` bytes receive, but pass nothing on. Returns what they become, whose CRC from a
 * register of zero is that of the whole.
 */
static inline const uint8_t *sparse_end(struct sparse sparse, const uint8_t *data)
{
    uint8_t *const rest = sparse.stretch + sparse.kept;
    memset(sparse.stretch, 0, sparse.kept);
    for (size_t offset = 0; offset < sparse.kept; offset += SPARSE_STEP)
        sparse_step(sparse, rest, data, offset);
    return rest;
}

#endif
