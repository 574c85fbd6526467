/*
 * Hashes that work through blocks (MD5 and SHA-2), for many messages at once. As in their
 * standards, a message is the bytes that one value is taken of: here a file, or a part of one.
 *
 * Hashing a message is a chain of dependent steps, which leaves most of a CPU idle. But a vector
 * unit can run a chain in each of its lanes, and a SHA unit can take several in turn. So callers
 * gather the next bytes of several messages in a multibuffer, and a kernel hashes them together.
 */
#ifndef DIGEST_MULTIBUFFER_H
#define DIGEST_MULTIBUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_LANES = 32, MULTIBUFFER_MOST_TASKS = 2 * MOST_LANES };

/* A block is 16 words, and the chain from one block to the next is at most 8. */
enum { BLOCK_WORDS = 16, CHAIN_MOST_WORDS = 8 };

/* The state of an algorithm that has a block_hash. */
struct block_state {
    const struct block_hash *hash;
    size_t digest_bytes;
    uint64_t chain[CHAIN_MOST_WORDS]; /* a narrow word is in the low half of one */
    uint64_t size;
    uint8_t pending[BLOCK_WORDS * sizeof(uint64_t)]; /* the start of a block */
};

/* Whole blocks that a message has yet to hash. */
struct task {
    struct block_state *state;
    const uint8_t *data;
    size_t size;
};

/* Bytes that a message of BLAKE3 has yet to hash. Its lanes hold nodes instead: see blake3.h. */
struct blake3_task {
    struct blake3 *state;
    const uint8_t *data;
    size_t size;
};

struct node;
struct multibuffer;

struct kernel {
    const char *name;
    /* Hashes the first `size` bytes of each of `count` tasks: from one up to `lanes` of them. */
    void (*run)(const struct task *tasks, size_t count, size_t size);
    /* Or, for BLAKE3, hashes that many nodes. */
    void (*compress)(const struct node *nodes, size_t count);
    size_t lanes;
    size_t fewest;      /* with fewer messages than this, a later kernel is faster */
    uint32_t needs;     /* of the CPU, as in lib/cpu.h */
    bool is_best_alone; /* no library hashes one message faster */
};

struct block_hash {
    size_t block_bytes;
    bool is_big_endian;
    uint64_t bytes_a_microsecond; /* of one message, roughly */
    /* The fastest first. The last runs on any CPU, and for any number of messages. */
    const struct kernel *kernels;
    /*
     * Hashes one task with a library, and returns true, unless loading that would not pay. Or null.
     */
    bool (*run_in_library)(struct task task);
    /*
     * Leaves a message's next bytes in a multibuffer. Until that has run, the data must last, and the
     * state must be left alone.
     */
    void (*add)(struct multibuffer *multibuffer, void *state, const uint8_t *data, size_t size);
    uint64_t fills_lanes_from; /* a message of this size fills the lanes by itself; or 0 */
};

/* The kernels that this CPU can run, the fastest first and "portable" last; and then null. */
const struct kernel *multibuffer_kernel(const struct block_hash *hash, size_t index);

/* The kernel of that name or, if there is none, the best for filling this many lanes. */
const struct kernel *multibuffer_choose(const struct block_hash *hash, const char *name,
                                        size_t count);

/* The hash_ops (algorithm.h) that they all share. Only resetting differs. */
void *block_state_create(void);
void block_state_update(void *state, const void *data, size_t size);
void block_state_finish(void *opaque, uint8_t *digest);

/* Zero it. Unless `kernel_name` is set, the best kernel for the number of messages is used. */
struct multibuffer {
    const char *kernel_name;
    size_t count;
    struct task tasks[MULTIBUFFER_MOST_TASKS];
    size_t blake3_count;
    struct blake3_task blake3_tasks[MULTIBUFFER_MOST_TASKS];
};

/* A block_hash's `add` is one of these. */
void multibuffer_add_blocks(struct multibuffer *multibuffer, void *state, const uint8_t *data,
                            size_t size);
void multibuffer_add_blake3(struct multibuffer *multibuffer, void *state, const uint8_t *data,
                            size_t size);

void multibuffer_run(struct multibuffer *multibuffer);

#endif
