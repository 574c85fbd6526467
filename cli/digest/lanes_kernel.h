/*
 * The frame of a kernel that has a message in each lane of a vector. The template of a hash includes
 * it, and then defines the function that hashes a block. It takes:
 *
 *     KERNEL         the name of the function to define, which is a `run` of multibuffer.h
 *     TARGET         the attribute that enables the vector instructions
 *     WIDTH          the lanes in a vector: 4, 8 or 16, or 1 for plain integers
 *     WORD           the type of a lane
 *     CHAIN_WORDS    the words that one block hands to the next
 *     VECTORS        how many vectors are interleaved: 1 or 2
 */
#define OWN(name) JOIN(KERNEL, _##name)
#define VECTOR OWN(vector)
#define INLINE static inline TARGET __attribute__((always_inline))

#if WIDTH == 1

typedef WORD VECTOR;

/* Each of the loaders reads words as little-endian. */
INLINE void OWN(load)(VECTOR words[BLOCK_WORDS], const uint8_t *const data[], size_t offset)
{
    UNROLL
    for (size_t i = 0; i < BLOCK_WORDS; i++) {
        memcpy(&words[i], data[0] + offset + i * sizeof(WORD), sizeof(WORD));
        if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
            words[i] = SWAP_BYTES(words[i]);
    }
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

INLINE void OWN(load)(VECTOR words[BLOCK_WORDS], const uint8_t *const data[], size_t offset)
{
    UNROLL
    for (size_t i = 0; i < BLOCK_WORDS; i++)
        memcpy(&words[i], data[i % WIDTH] + offset + i / WIDTH * sizeof(VECTOR), sizeof(VECTOR));
    SWAP_CORNERS(1)
    SWAP_CORNERS(2)
    SWAP_CORNERS(4)
    SWAP_CORNERS(8)
}

#endif

/* Advances each vector of chains by the block at `offset` of its lanes' data. */
INLINE void OWN(block)(VECTOR chains[][CHAIN_WORDS], const uint8_t *const data[], size_t offset,
                       size_t vectors);

/* A lane that has no task repeats one, and its result is dropped. */
INLINE void OWN(blocks)(const struct task *tasks, size_t count, size_t size, size_t vectors)
{
    const uint8_t *data[VECTORS * WIDTH];
    WORD words[VECTORS][CHAIN_WORDS][WIDTH];
    VECTOR chains[VECTORS][CHAIN_WORDS];
    for (size_t lane = 0; lane < vectors * WIDTH; lane++) {
        const struct task *task = &tasks[lane < count ? lane : 0];
        data[lane] = task->data;
        for (size_t i = 0; i < CHAIN_WORDS; i++)
            words[lane / WIDTH][i][lane % WIDTH] = (WORD)task->state->chain[i];
    }
    memcpy(chains, words, vectors * sizeof *chains);
    for (size_t offset = 0; offset < size; offset += BLOCK_WORDS * sizeof(WORD))
        OWN(block)(chains, data, offset, vectors);
    memcpy(words, chains, vectors * sizeof *chains);
    for (size_t lane = 0; lane < count && lane < vectors * WIDTH; lane++) {
        for (size_t i = 0; i < CHAIN_WORDS; i++)
            tasks[lane].state->chain[i] = words[lane / WIDTH][i][lane % WIDTH];
    }
}

static TARGET void KERNEL(const struct task *tasks, size_t count, size_t size)
{
    if (VECTORS > 1 && count <= WIDTH) {
        OWN(blocks)(tasks, count, size, 1);
        return;
    }
    OWN(blocks)(tasks, count, size, VECTORS);
}
