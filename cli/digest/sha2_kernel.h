/*
 * The template of the SHA-2 kernels that use no SHA unit, which sha2.c includes once for each. It
 * takes KERNEL, TARGET and WIDTH, as lanes_kernel.h does, and:
 *
 *     SHA             256 or 512
 *     VECTOR_BYTES    as a number, unless WIDTH is 1
 *
 * The names are those of FIPS 180-4.
 */
#define WORD JOIN(JOIN(sha, SHA), _word)
#define CONSTANTS JOIN(JOIN(sha, SHA), _constants)
#define ROTATIONS JOIN(JOIN(sha, SHA), _rotations)
#define CHAIN_WORDS 8
#define VECTORS 1
#include "digest/lanes_kernel.h"

INLINE VECTOR OWN(from_big_endian)(VECTOR x)
{
#if WIDTH == 1
    return SWAP_BYTES(x);
#else
#define MIRROR(i, last) ((i) ^ (last))
    typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
    return (VECTOR)SHUFFLE((bytes)x, (bytes)x,
                           JOIN(EACH_, VECTOR_BYTES)(MIRROR, sizeof(WORD) - 1, 0));
#endif
}

INLINE VECTOR OWN(rotate)(VECTOR x, int bits)
{
    return x >> bits | x << ((int)(8 * sizeof(WORD)) - bits);
}

INLINE VECTOR OWN(big_sigma)(VECTOR x, const int bits[3])
{
    return OWN(rotate)(x, bits[0]) ^ OWN(rotate)(x, bits[1]) ^ OWN(rotate)(x, bits[2]);
}

INLINE VECTOR OWN(small_sigma)(VECTOR x, const int bits[3])
{
    return OWN(rotate)(x, bits[0]) ^ OWN(rotate)(x, bits[1]) ^ x >> bits[2];
}

/* Only the last 16 words of the schedule are kept, so the next one replaces `words[i]`. */
INLINE void OWN(schedule)(VECTOR words[BLOCK_WORDS], size_t i)
{
    words[i] += OWN(small_sigma)(words[(i + 1) % 16], ROTATIONS.small[0]) + words[(i + 9) % 16] +
                OWN(small_sigma)(words[(i + 14) % 16], ROTATIONS.small[1]);
}

/* The eight working variables take turns to be `a`, so that none has to move. */
INLINE void OWN(round)(VECTOR working[8], VECTOR word_and_constant, size_t i)
{
    const VECTOR a = working[(16 - i) % 8];
    const VECTOR b = working[(17 - i) % 8];
    const VECTOR c = working[(18 - i) % 8];
    const VECTOR e = working[(20 - i) % 8];
    const VECTOR f = working[(21 - i) % 8];
    const VECTOR g = working[(22 - i) % 8];
    VECTOR *d = &working[(19 - i) % 8];
    VECTOR *h = &working[(23 - i) % 8];
    const VECTOR choice = g ^ (e & (f ^ g));
    const VECTOR majority = b ^ ((a ^ b) & (b ^ c));
    const VECTOR t1 = *h + word_and_constant + choice + OWN(big_sigma)(e, ROTATIONS.big[1]);
    *d += t1;
    *h = t1 + majority + OWN(big_sigma)(a, ROTATIONS.big[0]);
}

/* Unrolling all of the rounds would outgrow the CPU's cache of decoded instructions. */
INLINE void OWN(block)(VECTOR chains[][CHAIN_WORDS], const uint8_t *const data[], size_t offset,
                       size_t vectors)
{
    (void)vectors;
    VECTOR words[BLOCK_WORDS];
    VECTOR working[CHAIN_WORDS];
    OWN(load)(words, data, offset);
    UNROLL
    for (size_t i = 0; i < CHAIN_WORDS; i++)
        working[i] = chains[0][i];
    UNROLL
    for (size_t i = 0; i < BLOCK_WORDS; i++) {
        words[i] = OWN(from_big_endian)(words[i]);
        OWN(round)(working, words[i] + CONSTANTS[i], i);
    }
    for (size_t first = BLOCK_WORDS; first < COUNT_OF(CONSTANTS); first += BLOCK_WORDS) {
        UNROLL
        for (size_t i = 0; i < BLOCK_WORDS; i++) {
            OWN(schedule)(words, i);
            OWN(round)(working, words[i] + CONSTANTS[first + i], i);
        }
    }
    UNROLL
    for (size_t i = 0; i < CHAIN_WORDS; i++)
        chains[0][i] += working[i];
}

#undef KERNEL
#undef TARGET
#undef WIDTH
#undef SHA
#undef VECTOR_BYTES
