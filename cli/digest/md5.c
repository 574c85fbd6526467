/* MD5's kernels, the batches that feed them, and a stream's odd bytes and padding. */
#include "digest/md5.h"

#include "base/macros.h"
#include "base/text.h"
#include "digest/algorithm.h"

#include <cpu.h>
#include <stdlib.h>

/* ---- The kernels */

/* Step i adds the whole part of 2^32 |sin(i + 1)|. */
static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
static const int shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

/* Each round takes the words of a block in an order of its own. */
static const size_t first_words[4] = {0, 1, 5, 0};
static const size_t strides[4] = {1, 5, 3, 7};

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define LANES_4(F, side, i) F(i, side), F((i) + 1, side), F((i) + 2, side), F((i) + 3, side)
#define LANES_8(F, side, i) LANES_4(F, side, i), LANES_4(F, side, (i) + 4)
#define LANES_16(F, side, i) LANES_8(F, side, i), LANES_8(F, side, (i) + 8)
#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#define UNROLL _Pragma("GCC unroll 128")
#endif

#define KERNEL run_portable
#define WIDTH 1
#define TARGET
#define REGISTER "+r"
#include "digest/md5_kernel.h"

#if defined(CPU_IS_X86)
#define KERNEL run_sse2
#define WIDTH 4
#define TARGET
#define REGISTER "+x"
#include "digest/md5_kernel.h"

#define KERNEL run_avx2
#define WIDTH 8
#define TARGET __attribute__((target("avx2")))
#define REGISTER "+x"
#include "digest/md5_kernel.h"

/* Where no CPU has AVX-512, the tests let the compiler split these vectors into narrow ones. */
#define KERNEL run_avx512
#define WIDTH 16
#if defined(EMULATE_AVX512)
#define TARGET
#elif defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define TARGET __attribute__((target("avx512f,evex512")))
#else
#define TARGET __attribute__((target("avx512f")))
#endif
#ifdef EMULATE_AVX512
#define REGISTER "+m"
#define AVX512_NEEDS CPU_PROBED
#else
#define REGISTER "+v"
#define AVX512_NEEDS CPU_AVX512
#endif
#include "digest/md5_kernel.h"

#elif defined(CPU_IS_ARM)
#define KERNEL run_neon
#define WIDTH 4
#define TARGET
#define REGISTER "+w"
#include "digest/md5_kernel.h"
#endif

const struct md5_kernel *md5_kernel(size_t index)
{
    static const struct md5_kernel kernels[] = {
#if defined(CPU_IS_X86)
        {"avx512", 32, run_avx512},
        {"avx2", 16, run_avx2},
        {"sse2", 8, run_sse2},
#elif defined(CPU_IS_ARM)
        {"neon", 8, run_neon},
#endif
        {"portable", 2, run_portable},
    };
#ifdef CPU_IS_X86
    static _Atomic uint32_t features; /* kept, as a virtual machine is slow to answer */
    if (features == 0)
        features = castagnoli_cpu_features() | CPU_PROBED;
    index += features & AVX512_NEEDS ? 0 : features & CPU_AVX2 ? 1 : 2;
#endif
    return index < COUNT_OF(kernels) ? &kernels[index] : NULL;
}

/* ---- One stream */

/* Takes the bytes at both ends that are no whole block, and returns the blocks between them. */
static struct md5_task take_ends(struct md5 *stream, const uint8_t *data, size_t size)
{
    const size_t used = stream->size % MD5_BLOCK_BYTES;
    const size_t head = used > 0 ? MIN(size, MD5_BLOCK_BYTES - used) : 0;
    const size_t tail = (size - head) % MD5_BLOCK_BYTES;
    stream->size += size;
    memcpy(stream->pending + used, data, head);
    if (used + head == MD5_BLOCK_BYTES)
        run_portable(&(struct md5_task){stream, .data = stream->pending}, 1, MD5_BLOCK_BYTES);
    memcpy(stream->pending, data + size - tail, tail);
    return (struct md5_task){stream, data + head, size - head - tail};
}

static void *create(void)
{
    return malloc(sizeof(struct md5));
}

static void reset(void *stream)
{
    *(struct md5 *)stream = (struct md5){.words = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
}

static void update(void *stream, const void *data, size_t size)
{
    const struct md5_task task = take_ends(stream, data, size);
    run_portable(&task, 1, task.size);
}

/* The padding is a one bit, then zeros, and the stream's length in bits, which ends a block. */
static void finish(void *state, uint8_t *digest)
{
    struct md5 *stream = state;
    uint8_t padding[MD5_BLOCK_BYTES + 8] = {0x80};
    const size_t length_at = MD5_BLOCK_BYTES - (stream->size + 8) % MD5_BLOCK_BYTES;
    for (size_t i = 0; i < 8; i++)
        padding[length_at + i] = (uint8_t)(8 * stream->size >> 8 * i);
    update(stream, padding, length_at + 8);
    for (size_t i = 0; i < sizeof stream->words; i++)
        digest[i] = (uint8_t)(stream->words[i / 4] >> 8 * (i % 4));
}

const struct hash_ops md5_ops = {NULL, create, free, reset, update, finish, NULL};

/* ---- Batches */

void md5_batch_add(struct md5_batch *batch, struct md5 *stream, const uint8_t *data, size_t size)
{
    if (batch->count == MD5_MOST_TASKS)
        md5_batch_run(batch);
    batch->tasks[batch->count] = take_ends(stream, data, size);
    batch->count += batch->tasks[batch->count].size > 0;
}

static const struct md5_kernel *find_kernel(const char *name)
{
    for (size_t i = 0; name && md5_kernel(i); i++) {
        if (text_equals(md5_kernel(i)->name, name))
            return md5_kernel(i);
    }
    return md5_kernel(0);
}

/* The lanes run until the shortest task is done, and then a waiting one takes its place. */
void md5_batch_run(struct md5_batch *batch)
{
    struct md5_task *tasks = batch->tasks;
    while (batch->count > 0) {
        if (!batch->kernel)
            batch->kernel = find_kernel(batch->kernel_name);
        const size_t count = MIN(batch->count, batch->kernel->lanes);
        size_t size = SIZE_MAX;
        for (size_t i = 0; i < count; i++)
            size = MIN(size, tasks[i].size);
        /* A lane of a vector is slower than plain code, so it takes three to gain by them. */
        (count > 2 ? batch->kernel->run : run_portable)(tasks, count, size);
        for (size_t i = count; i-- > 0;) {
            tasks[i].data += size;
            tasks[i].size -= size;
            if (tasks[i].size == 0)
                tasks[i] = tasks[--batch->count];
        }
    }
}
