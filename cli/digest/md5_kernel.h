/*
 * The template of every MD5 kernel, which md5.c includes once for each. It takes:
 *
 *     KERNEL      the name of the function to define, which is a `run` of md5.h
 *     WIDTH       the lanes in a vector: 4, 8 or 16, or 1 for plain integers
 *     TARGET      the attribute that enables the vector instructions
 *     REGISTER    the asm constraint for a vector
 *
 * A step must wait for the one before it, which leaves most of a vector unit idle. So a kernel
 * interleaves two vectors, and has 2 * WIDTH lanes.
 */
#define VECTOR JOIN(KERNEL, _vector)
#define INLINE static inline TARGET __attribute__((always_inline))

#if WIDTH == 1

typedef uint32_t VECTOR;

INLINE void JOIN(KERNEL, _load)(VECTOR words[16], const uint8_t *const data[], size_t offset)
{
    UNROLL
    for (size_t i = 0; i < 16; i++) {
        const uint8_t *bytes = data[0] + offset + 4 * i;
        words[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                   (uint32_t)bytes[3] << 24;
    }
}

#else

typedef uint32_t VECTOR __attribute__((vector_size(4 * WIDTH)));

/*
 * Each lane's block is a row of words, but a step needs one word of every lane. To transpose a
 * square, we swap the two off-diagonal corners of each 2 x 2 square in it, then those of each
 * 4 x 4 square, and so on. Only little-endian CPUs have vector kernels.
 */
#define UPPER(i, side) ((i) + (i) / (side) % 2 * (WIDTH - (side)))
#define LOWER(i, side) ((UPPER(i, side) + (side)) % (2 * WIDTH))
#define SWAP_CORNERS(side)                                                                         \
    UNROLL                                                                                         \
    for (size_t i = 0; i < 16; i++) {                                                              \
        if ((side) < WIDTH && !(i & (side))) {                                                     \
            const VECTOR upper = words[i];                                                         \
            const VECTOR lower = words[i + (side)];                                                \
            words[i] = SHUFFLE(upper, lower, JOIN(LANES_, WIDTH)(UPPER, side, 0));                 \
            words[i + (side)] = SHUFFLE(upper, lower, JOIN(LANES_, WIDTH)(LOWER, side, 0));        \
        }                                                                                          \
    }

INLINE void JOIN(KERNEL, _load)(VECTOR words[16], const uint8_t *const data[], size_t offset)
{
    UNROLL
    for (size_t i = 0; i < 16; i++)
        memcpy(&words[i], data[i % WIDTH] + offset + i / WIDTH * sizeof(VECTOR), sizeof(VECTOR));
    SWAP_CORNERS(1)
    SWAP_CORNERS(2)
    SWAP_CORNERS(4)
    SWAP_CORNERS(8)
}

#endif

/* Step `i` of the 64. The four words of the state take turns to be `a`. */
INLINE void JOIN(KERNEL, _step)(VECTOR state[4], const VECTOR words[16], size_t i)
{
    const size_t round = i / 16;
    const int shift = shifts[round][i % 4];
    const VECTOR b = state[(65 - i) % 4];
    const VECTOR c = state[(66 - i) % 4];
    const VECTOR d = state[(67 - i) % 4];
    VECTOR *a = &state[(64 - i) % 4];
    /* Only `b` is fresh. The second round's two terms share no bit, so one can be added early. */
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

INLINE void JOIN(KERNEL, _block)(VECTOR states[][4], const uint8_t *const data[], size_t offset,
                                 size_t vectors)
{
    VECTOR words[2][16];
    VECTOR before[2][4];
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        JOIN(KERNEL, _load)(words[v], data + v * WIDTH, offset);
    UNROLL
    for (size_t i = 0; i < 4 * vectors; i++)
        before[i / 4][i % 4] = states[i / 4][i % 4];
    UNROLL
    for (size_t i = 0; i < 64 * vectors; i++)
        JOIN(KERNEL, _step)(states[i % vectors], words[i % vectors], i / vectors);
    UNROLL
    for (size_t i = 0; i < 4 * vectors; i++)
        states[i / 4][i % 4] += before[i / 4][i % 4];
}

/* A lane that has no task repeats one, and its result is dropped. */
INLINE void JOIN(KERNEL, _blocks)(const struct md5_task *tasks, size_t count, size_t size,
                                  size_t vectors)
{
    const uint8_t *data[2 * WIDTH];
    uint32_t words[2][4][WIDTH];
    VECTOR states[2][4];
    for (size_t lane = 0; lane < vectors * WIDTH; lane++) {
        const struct md5_task *task = &tasks[lane < count ? lane : 0];
        data[lane] = task->data;
        for (size_t i = 0; i < 4; i++)
            words[lane / WIDTH][i][lane % WIDTH] = task->stream->words[i];
    }
    memcpy(states, words, vectors * sizeof *states);
    for (size_t offset = 0; offset < size; offset += MD5_BLOCK_BYTES)
        JOIN(KERNEL, _block)(states, data, offset, vectors);
    memcpy(words, states, vectors * sizeof *states);
    for (size_t i = 0; i < 4 * count; i++)
        tasks[i / 4].stream->words[i % 4] = words[i / 4 / WIDTH][i % 4][i / 4 % WIDTH];
}

static TARGET void KERNEL(const struct md5_task *tasks, size_t count, size_t size)
{
    if (count <= WIDTH)
        JOIN(KERNEL, _blocks)(tasks, count, size, 1);
    else
        JOIN(KERNEL, _blocks)(tasks, count, size, 2);
}

#undef KERNEL
#undef WIDTH
#undef TARGET
#undef REGISTER
