/* BLAKE3's compression function, for each kind of vector. */
#include "base/macros.h"
#include "digest/blake3.h"
#include "digest/vectors.h"

static const uint32_t iv[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                               0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

/* The order in which each round takes a block's words. Row 1 permutes each row into the next. */
static const uint8_t schedule[7][BLOCK_WORDS] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8},
    {3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1},
    {10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6},
    {12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4},
    {9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7},
    {11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13},
};

#define KERNEL compress_portable
#define TARGET
#define WIDTH 1
#define VECTORS 1
#include "digest/blake3_kernel.h"

#if defined(CPU_IS_X86)
#define KERNEL compress_sse4
#define TARGET __attribute__((target("sse4.1")))
#define WIDTH 4
#define VECTORS 1
#define VECTOR_BYTES 16
#include "digest/blake3_kernel.h"

#define KERNEL compress_avx2
#define TARGET TARGET_AVX2
#define WIDTH 8
#define VECTORS 1
#define VECTOR_BYTES 32
#include "digest/blake3_kernel.h"

#define KERNEL compress_avx512
#define TARGET TARGET_AVX512
#define WIDTH 16
#define VECTORS 2
#include "digest/blake3_kernel.h"

#elif defined(CPU_IS_ARM)
#define KERNEL compress_neon
#define TARGET
#define WIDTH 4
#define VECTORS 1
#define VECTOR_BYTES 16
#include "digest/blake3_kernel.h"
#endif

static const struct kernel kernels[] = {
#if defined(CPU_IS_X86)
    {"avx512", .compress = compress_avx512, .needs = NEEDS_AVX512, .lanes = 32, .fewest = 3},
    {"avx2", .compress = compress_avx2, .needs = CPU_AVX2, .lanes = 8, .fewest = 3},
    {"sse4", .compress = compress_sse4, .needs = CPU_CRC32, .lanes = 4, .fewest = 2},
#elif defined(CPU_IS_ARM)
    {"neon", .compress = compress_neon, .lanes = 4, .fewest = 3},
#endif
    {"portable", .compress = compress_portable, .lanes = 1, .fewest = 1},
};

const struct block_hash blake3_blocks = {.block_bytes = BLAKE3_BLOCK_BYTES,
                                         .bytes_a_microsecond = 1500,
                                         .fills_lanes_from = 32 * KIB,
                                         .kernels = kernels,
                                         .add = multibuffer_add_blake3};
