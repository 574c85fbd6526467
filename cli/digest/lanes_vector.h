/*
 * The type of a kernel's vectors, and how blocks get into their lanes. A template includes it once
 * for each kernel. It takes:
 *
 *     KERNEL    the name of the kernel's function, which starts each name that is defined here
 *     TARGET    the attribute that enables the vector instructions
 *     WIDTH     the lanes in a vector: 4, 8 or 16, or 1 for plain integers
 *     WORD      the type of a lane
 */
#define OWN(name) JOIN(KERNEL, _##name)
#define VECTOR OWN(vector)
#define INLINE static inline TARGET __attribute__((always_inline))

#if WIDTH == 1

typedef WORD VECTOR;

/* With one lane, there is only the order of each word's bytes to turn. */
INLINE void OWN(transpose)(VECTOR words[BLOCK_WORDS])
{
    UNROLL
    for (size_t i = 0; i < BLOCK_WORDS; i++)
        words[i] = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? SWAP_BYTES(words[i]) : words[i];
}

#else

typedef WORD VECTOR __attribute__((vector_size(sizeof(WORD) * WIDTH)));

/*
 * Each lane's block is a row of words, but a step needs one word of every lane. To transpose a
 * square, we swap the two off-diagonal corners of each 2 x 2 square in it, then those of each
 * 4 x 4 square, and so on. Only little-endian CPUs have vector kernels.
 */
#define UPPER(i, side) ((i) + (i) / (side) % 2 * (WIDTH - (side)))
#define LOWER(i, side) ((UPPER(i, side) + (side)) % (2 * WIDTH))
#define SWAP_CORNERS(side)                                                                         \
    UNROLL                                                                                         \
    for (size_t i = 0; i < BLOCK_WORDS; i++) {                                                     \
        if ((side) < WIDTH && !(i & (side))) {                                                     \
            const VECTOR upper = words[i];                                                         \
            const VECTOR lower = words[i + (side)];                                                \
            words[i] = SHUFFLE(upper, lower, JOIN(EACH_, WIDTH)(UPPER, side, 0));                  \
            words[i + (side)] = SHUFFLE(upper, lower, JOIN(EACH_, WIDTH)(LOWER, side, 0));         \
        }                                                                                          \
    }

INLINE void OWN(transpose)(VECTOR words[BLOCK_WORDS])
{
    SWAP_CORNERS(1)
    SWAP_CORNERS(2)
    SWAP_CORNERS(4)
    SWAP_CORNERS(8)
}

#endif

/* Reads the block at `offset` of each lane's data, as little-endian words. */
INLINE void OWN(load)(VECTOR words[BLOCK_WORDS], const uint8_t *const data[], size_t offset)
{
    UNROLL
    for (size_t i = 0; i < BLOCK_WORDS; i++)
        memcpy(&words[i], data[i % WIDTH] + offset + i / WIDTH * sizeof(VECTOR), sizeof(VECTOR));
    OWN(transpose)(words);
}
