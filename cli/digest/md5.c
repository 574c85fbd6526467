/* MD5 (RFC 1321). */
#include "digest/algorithm.h"
#include "digest/vectors.h"

#include <stdlib.h>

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
#define TARGET TARGET_AVX2
#define REGISTER "+x"
#include "digest/md5_kernel.h"

#define KERNEL run_avx512
#define WIDTH 16
#define TARGET TARGET_AVX512
#define REGISTER REGISTER_AVX512
#include "digest/md5_kernel.h"

#elif defined(CPU_IS_ARM)
#define KERNEL run_neon
#define WIDTH 4
#define TARGET
#define REGISTER "+w"
#include "digest/md5_kernel.h"
#endif

/*
 * One lane of a vector is slower than plain code, so a vector kernel pays only from three messages
 * on.
 */
static const struct kernel kernels[] = {
#if defined(CPU_IS_X86)
    {"avx512", run_avx512, .needs = NEEDS_AVX512, .lanes = 32, .fewest = 3},
    {"avx2", run_avx2, .needs = CPU_AVX2, .lanes = 16, .fewest = 3},
    {"sse2", run_sse2, .lanes = 8, .fewest = 3},
#elif defined(CPU_IS_ARM)
    {"neon", run_neon, .lanes = 8, .fewest = 3},
#endif
    {"portable", run_portable, .lanes = 2, .fewest = 1},
};

const struct block_hash md5_blocks = {.block_bytes = 64,
                                      .bytes_a_microsecond = 700,
                                      .kernels = kernels,
                                      .add = multibuffer_add_blocks};

static void reset(void *state)
{
    *(struct block_state *)state = (struct block_state){
        &md5_blocks, 16, .chain = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
}

const struct hash_ops md5_ops = {
    NULL, block_state_create, free, reset, block_state_update, block_state_finish, NULL};
