/*
 * BLAKE3, with no key and 32 bytes of output. The names are those of its specification.
 *
 * A message is cut into chunks of 1 KiB, which are the leaves of a binary tree. Each node has a
 * chaining value: a chunk's is the hash of its bytes, and a parent's is the hash of its children's.
 * A left child is always a full tree, with a power of two of chunks. The root's value is the sum.
 *
 * Nodes that don't depend on one another are hashed side by side, one in each lane of a vector, be
 * they of one message or of several. And threads can each hash a subtree (method_tree.c).
 */
#ifndef DIGEST_BLAKE3_H
#define DIGEST_BLAKE3_H

#include "digest/multibuffer.h"

enum { BLAKE3_BLOCK_BYTES = 64, BLAKE3_CHUNK_BYTES = 1024, BLAKE3_VALUE_BYTES = 32 };

/* A message has less than 2^64 bytes. */
enum { BLAKE3_MOST_LEVELS = 54 };

enum blake3_flag { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

struct chaining_value {
    uint8_t bytes[BLAKE3_VALUE_BYTES];
};

/* What a kernel hashes in one lane. */
struct node {
    const uint8_t *data; /* padded with zeros to a whole block; a chunk's, readable for 1 KiB */
    struct chaining_value *value; /* it may overlap the data of any node up to this one */
    uint64_t counter;             /* a chunk's place in its message; 0 for a parent */
    uint32_t size;
    uint16_t first_flags; /* of its first block */
    uint16_t last_flags;  /* and of its last, which may be the same one */
};

/* The state of one message, or of one subtree of it. */
struct blake3 {
    uint64_t first_chunk; /* of a subtree; or 0 */
    /*
     * The chunks so far, but for the last. Like the bits of a counter, they make one full subtree
     * for each bit that is set. None of those can be the root, since the last chunk follows them.
     */
    uint64_t count;
    struct chaining_value subtrees[BLAKE3_MOST_LEVELS];

    /* The last chunk's bytes are kept, as more may follow. The one before may await a kernel. */
    uint8_t chunks[2][BLAKE3_CHUNK_BYTES];
    uint8_t *last;
    size_t last_size;
    bool is_subtree;

    /* The way up the tree's right edge, from the last chunk. It holds unless more bytes come. */
    bool is_on_edge;
    uint64_t passed;               /* the bits of `count` whose subtrees it has taken in */
    struct chaining_value edge[2]; /* room for the next subtree, and the value so far */
};

extern const struct block_hash blake3_blocks;

/* Makes a fresh state that of the subtree from this chunk on. Its sum is then a chaining value. */
void blake3_begin_subtree(struct blake3 *state, uint64_t first_chunk);

/* Of a parent that is not the root. */
struct chaining_value blake3_parent(struct chaining_value left, struct chaining_value right);

/* Hashes the next bytes of several messages, with the kernel of that name, or else the best. */
void blake3_run(const struct blake3_task *tasks, size_t count, const char *kernel_name);

#endif
