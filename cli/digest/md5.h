/*
 * MD5 (RFC 1321), for many streams at once.
 *
 * One MD5 is a chain of dependent steps, which no CPU can speed up. But a vector unit can run a
 * chain in each of its lanes. So callers gather the next bytes of several streams in a batch, and
 * a kernel (md5_kernel.h) hashes them side by side.
 */
#ifndef DIGEST_MD5_H
#define DIGEST_MD5_H

#include <stddef.h>
#include <stdint.h>

enum { MD5_BLOCK_BYTES = 64, MD5_MOST_LANES = 32, MD5_MOST_TASKS = 2 * MD5_MOST_LANES };

/* One stream. md5_ops (algorithm.h) makes, updates and finishes it. */
struct md5 {
    uint32_t words[4];
    uint64_t size;
    uint8_t pending[MD5_BLOCK_BYTES]; /* the start of a block */
};

/* Whole blocks that a stream has yet to hash. */
struct md5_task {
    struct md5 *stream;
    const uint8_t *data;
    size_t size;
};

struct md5_kernel {
    const char *name;
    size_t lanes;
    /* Hashes the first `size` bytes of each of `count` tasks: from one up to `lanes` of them. */
    void (*run)(const struct md5_task *tasks, size_t count, size_t size);
};

/* The kernels that this CPU can run, the best first and "portable" last; and then null. */
const struct md5_kernel *md5_kernel(size_t index);

/* Set `kernel_name` to a kernel's, or else the best is used. Zero the rest. */
struct md5_batch {
    const char *kernel_name;
    const struct md5_kernel *kernel;
    size_t count;
    struct md5_task tasks[MD5_MOST_TASKS];
};

/* Until the batch has run, the data must last, and the stream must be left alone. */
void md5_batch_add(struct md5_batch *batch, struct md5 *stream, const uint8_t *data, size_t size);
void md5_batch_run(struct md5_batch *batch);

#endif
