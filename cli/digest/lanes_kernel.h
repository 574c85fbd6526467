/*
 * The frame of a kernel that has a message in each lane of a vector. The template of a hash includes
 * it, and then defines the function that hashes a block. It takes what lanes_vector.h does, and:
 *
 *     CHAIN_WORDS    the words that one block hands to the next
 *     VECTORS        how many vectors are interleaved: 1 or 2
 */
#include "digest/lanes_vector.h"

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
