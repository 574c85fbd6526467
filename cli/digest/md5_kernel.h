/*
 * The template of every MD5 kernel, which md5.c includes once for each. It takes KERNEL, TARGET
 * and WIDTH, as lanes_kernel.h does, and REGISTER, the asm constraint for a vector.
 *
 * A step must wait for the one before it, which leaves most of a vector unit idle. So a kernel
 * interleaves two vectors, and has 2 * WIDTH lanes.
 */
#define WORD uint32_t
#define CHAIN_WORDS 4
#define VECTORS 2
#include "digest/lanes_kernel.h"

/* Step `i` of the 64. The four words of the chain take turns to be `a`. */
INLINE void OWN(step)(VECTOR chain[4], const VECTOR words[16], size_t i)
{
    const size_t round = i / 16;
    const int shift = shifts[round][i % 4];
    const VECTOR b = chain[(65 - i) % 4];
    const VECTOR c = chain[(66 - i) % 4];
    const VECTOR d = chain[(67 - i) % 4];
    VECTOR *a = &chain[(64 - i) % 4];
    /*
     * Only `b` comes from the step just before, so all that doesn't need it is added first. The
     * second round's function is the OR of two terms that share no bit, so they can be added one at
     * a time, and the one without `b` early.
     */
    VECTOR sum = *a + words[(first_words[round] + strides[round] * i) % 16] + sines[i];
    if (round == 1)
        sum += c & ~d;
    /* Without this, compilers reorder the additions, and put them back on the critical path. */
    __asm__("" : REGISTER(sum));
    sum += round == 0   ? d ^ (b & (c ^ d))
           : round == 1 ? b & d
           : round == 2 ? b ^ (c ^ d)
                        : c ^ (b | ~d);
    *a = b + (sum << shift | sum >> (32 - shift));
}

INLINE void OWN(block)(VECTOR chains[][4], const uint8_t *const data[], size_t offset,
                       size_t vectors)
{
    VECTOR words[2][16];
    VECTOR before[2][4];
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        OWN(load)(words[v], data + v * WIDTH, offset);
    UNROLL
    for (size_t i = 0; i < 4 * vectors; i++)
        before[i / 4][i % 4] = chains[i / 4][i % 4];
    UNROLL
    for (size_t i = 0; i < 64 * vectors; i++)
        OWN(step)(chains[i % vectors], words[i % vectors], i / vectors);
    UNROLL
    for (size_t i = 0; i < 4 * vectors; i++)
        chains[i / 4][i % 4] += before[i / 4][i % 4];
}

#undef KERNEL
#undef WIDTH
#undef TARGET
#undef REGISTER
