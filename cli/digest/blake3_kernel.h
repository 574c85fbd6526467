/*
 * The template of the kernels that hash a node of BLAKE3 in each lane. blake3_kernels.c includes it
 * once for each. It takes KERNEL, TARGET and WIDTH, as lanes_vector.h does, and:
 *
 *     VECTORS         how many vectors are interleaved, so that each hides the other's latency
 *     VECTOR_BYTES    as a number, if moving bytes is the fastest way to rotate by whole ones
 */
#define WORD uint32_t
#include "digest/lanes_vector.h"

INLINE VECTOR OWN(rotate)(VECTOR x, int bits)
{
#ifdef VECTOR_BYTES
#define ROTATED(i, by) ((i) / 4 * 4 + ((i) + (by)) % 4)
    typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
    if (bits == 8)
        return (VECTOR)SHUFFLE((bytes)x, (bytes)x, JOIN(EACH_, VECTOR_BYTES)(ROTATED, 1, 0));
    if (bits == 16)
        return (VECTOR)SHUFFLE((bytes)x, (bytes)x, JOIN(EACH_, VECTOR_BYTES)(ROTATED, 2, 0));
#endif
    return x >> bits | x << (32 - bits);
}

/*
 * One half of the function G, on each of the state's four columns, or on its four diagonals. Each
 * step is taken for all of them before the next, since they don't wait for one another.
 */
INLINE void OWN(mix)(VECTOR v[][16], VECTOR m[][BLOCK_WORDS], size_t vectors, size_t step)
{
    const size_t half = step % 2;
    const size_t diagonal = step / 2 % 2;
    const uint8_t *order = &schedule[step / 4][8 * diagonal + half];
#define AT(row) v[i / 4][4 * (size_t)(row) + (i + (row)*diagonal) % 4]
#define FOR_ALL UNROLL for (size_t i = 0; i < 4 * vectors; i++)
    FOR_ALL AT(0) += m[i / 4][order[i % 4 * 2]];
    FOR_ALL AT(0) += AT(1);
    FOR_ALL AT(3) = OWN(rotate)(AT(3) ^ AT(0), half ? 8 : 16);
    FOR_ALL AT(2) += AT(3);
    FOR_ALL AT(1) = OWN(rotate)(AT(1) ^ AT(2), half ? 7 : 12);
}

/* All ones in each lane whose number is at most `limit`. Both are signed, and small. */
INLINE VECTOR OWN(at_most)(VECTOR number, uint32_t limit)
{
    return 0 - ((number - limit - 1) >> 31);
}

/* What differs between the nodes of one vector. */
struct OWN(nodes) {
    VECTOR counter[2];
    VECTOR left;        /* bytes, from the next block on */
    VECTOR first_flags; /* 0, once the first block is done */
    VECTOR last_flags;
    VECTOR is_open; /* all ones, until the last block is done */
    VECTOR chain[8];
};

INLINE void OWN(begin_block)(VECTOR v[16], const struct OWN(nodes) * nodes)
{
    const VECTOR is_last = OWN(at_most)(nodes->left, BLAKE3_BLOCK_BYTES);
    UNROLL
    for (size_t i = 0; i < 12; i++)
        v[i] = i < 8 ? nodes->chain[i % 8] : (VECTOR){0} + iv[i % 8];
    v[12] = nodes->counter[0];
    v[13] = nodes->counter[1];
    v[14] = (nodes->left & is_last) | (BLAKE3_BLOCK_BYTES & ~is_last);
    v[15] = nodes->first_flags | (nodes->last_flags & is_last);
}

/* A lane whose node is shorter than the others runs on, but keeps the value that it has. */
INLINE void OWN(end_block)(const VECTOR v[16], struct OWN(nodes) * nodes)
{
    UNROLL
    for (size_t i = 0; i < 8; i++)
        nodes->chain[i] ^= (nodes->chain[i] ^ v[i] ^ v[8 + i]) & nodes->is_open;
    nodes->is_open &= ~OWN(at_most)(nodes->left, BLAKE3_BLOCK_BYTES);
    nodes->left -= BLAKE3_BLOCK_BYTES;
    nodes->first_flags = (VECTOR){0};
}

INLINE void OWN(block)(struct OWN(nodes) nodes[], const uint8_t *const data[], size_t offset,
                       size_t vectors)
{
    VECTOR v[VECTORS][16];
    VECTOR m[VECTORS][BLOCK_WORDS];
    UNROLL
    for (size_t k = 0; k < vectors; k++) {
        OWN(load)(m[k], data + k * WIDTH, offset);
        OWN(begin_block)(v[k], &nodes[k]);
    }
    UNROLL
    for (size_t step = 0; step < 4 * COUNT_OF(schedule); step++)
        OWN(mix)(v, m, vectors, step);
    UNROLL
    for (size_t k = 0; k < vectors; k++)
        OWN(end_block)(v[k], &nodes[k]);
}

/* A lane that has no node repeats the first. Returns the size of the longest. */
INLINE uint32_t OWN(gather)(struct OWN(nodes) * lanes, const uint8_t *data[],
                            const struct node *nodes, size_t count)
{
    uint32_t longest = 0;
    WORD words[5][WIDTH];
    for (size_t lane = 0; lane < WIDTH; lane++) {
        const struct node *node = &nodes[lane < count ? lane : 0];
        data[lane] = node->data;
        words[0][lane] = (uint32_t)node->counter;
        words[1][lane] = (uint32_t)(node->counter >> 32);
        words[2][lane] = node->size;
        words[3][lane] = node->first_flags;
        words[4][lane] = node->last_flags;
        longest = MAX(longest, node->size);
    }
    memcpy(lanes, words, sizeof words);
    lanes->is_open = ~(VECTOR){0};
    UNROLL
    for (size_t i = 0; i < 8; i++)
        lanes->chain[i] = (VECTOR){0} + iv[i];
    return longest;
}

INLINE void OWN(scatter)(const struct OWN(nodes) * lanes, const struct node *nodes, size_t count)
{
    VECTOR words[BLOCK_WORDS] = {0};
    memcpy(words, lanes->chain, sizeof lanes->chain);
    OWN(transpose)(words);
    UNROLL
    for (size_t i = 0; i < BLOCK_WORDS; i++) {
        const size_t offset = i / WIDTH * sizeof(VECTOR);
        if (i % WIDTH < count && offset < BLAKE3_VALUE_BYTES)
            memcpy(nodes[i % WIDTH].value->bytes + offset, &words[i],
                   MIN(sizeof(VECTOR), BLAKE3_VALUE_BYTES));
    }
}

INLINE void OWN(hash)(const struct node *nodes, size_t count, size_t vectors)
{
    const uint8_t *data[VECTORS * WIDTH];
    struct OWN(nodes) lanes[VECTORS];
    uint32_t longest = 1;
    for (size_t k = 0; k < vectors; k++) {
        const uint32_t size =
            OWN(gather)(&lanes[k], data + k * WIDTH, nodes + k * WIDTH, count - k * WIDTH);
        longest = MAX(longest, size);
    }
    for (size_t offset = 0; offset < longest; offset += BLAKE3_BLOCK_BYTES)
        OWN(block)(lanes, data, offset, vectors);
    for (size_t k = 0; k < vectors; k++)
        OWN(scatter)(&lanes[k], nodes + k * WIDTH, count - k * WIDTH);
}

static TARGET void KERNEL(const struct node *nodes, size_t count)
{
    if (VECTORS > 1 && count <= WIDTH) {
        OWN(hash)(nodes, count, 1);
        return;
    }
    OWN(hash)(nodes, count, VECTORS);
}

#undef KERNEL
#undef TARGET
#undef WIDTH
#undef VECTORS
#undef VECTOR_BYTES
