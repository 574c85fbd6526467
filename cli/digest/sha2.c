/*
 * SHA-2 (FIPS 180-4). SHA-224 is SHA-256, and SHA-384 is SHA-512, but with another first chain and
 * a shorter value.
 */
#include "digest/sha2.h"

#include "base/macros.h"
#include "digest/algorithm.h"
#include "digest/vectors.h"

#include <stdlib.h>

typedef uint32_t sha256_word;
typedef uint64_t sha512_word;

/*
 * The rotations in the functions that FIPS calls big and small sigma 0 and 1. In a small sigma, the
 * third number is a shift instead.
 */
static const struct rotations {
    int big[2][3];
    int small[2][3];
} sha256_rotations = {{{2, 13, 22}, {6, 11, 25}}, {{7, 18, 3}, {17, 19, 10}}},
  sha512_rotations = {{{28, 34, 39}, {14, 18, 41}}, {{1, 8, 7}, {19, 61, 6}}};

#define KERNEL sha256_portable
#define SHA 256
#define TARGET
#define WIDTH 1
#include "digest/sha2_kernel.h"

#define KERNEL sha512_portable
#define SHA 512
#define TARGET
#define WIDTH 1
#include "digest/sha2_kernel.h"

#ifdef CPU_IS_X86
#define KERNEL sha256_avx2
#define SHA 256
#define TARGET TARGET_AVX2
#define WIDTH 8
#define VECTOR_BYTES 32
#include "digest/sha2_kernel.h"

#define KERNEL sha512_avx2
#define SHA 512
#define TARGET TARGET_AVX2
#define WIDTH 4
#define VECTOR_BYTES 32
#include "digest/sha2_kernel.h"

#define KERNEL sha256_avx512
#define SHA 256
#define TARGET TARGET_AVX512
#define WIDTH 16
#define VECTOR_BYTES 64
#include "digest/sha2_kernel.h"

#define KERNEL sha512_avx512
#define SHA 512
#define TARGET TARGET_AVX512
#define WIDTH 8
#define VECTOR_BYTES 64
#include "digest/sha2_kernel.h"
#endif

/* A full AVX-512 is about level with the SHA unit on Zen 4, and well ahead of it on Zen 5. */
static const struct kernel sha256_kernels[] = {
#if defined(CPU_IS_X86)
    {"avx512", sha256_avx512, .needs = NEEDS_AVX512, .lanes = 16, .fewest = 14},
    {"sha-unit", sha256_on_unit, .needs = CPU_SHA256, .lanes = SHA_UNIT_LANES, .fewest = 1,
     .is_best_alone = true},
    {"avx2", sha256_avx2, .needs = CPU_AVX2, .lanes = 8, .fewest = 3},
#elif defined(CPU_IS_ARM)
    {"sha-unit", sha256_on_unit, .needs = CPU_SHA256, .lanes = SHA_UNIT_LANES, .fewest = 1},
#endif
    {"portable", sha256_portable, .lanes = 1, .fewest = 1},
};

static const struct kernel sha512_kernels[] = {
#ifdef CPU_IS_X86
    {"avx512", sha512_avx512, .needs = NEEDS_AVX512, .lanes = 8, .fewest = 3},
    {"avx2", sha512_avx2, .needs = CPU_AVX2, .lanes = 4, .fewest = 3},
#endif
    {"portable", sha512_portable, .lanes = 1, .fewest = 1},
};

#ifdef SHA_FILE
#define IN_LIBCRYPTO(function) function
#else
#define IN_LIBCRYPTO(function) NULL
#endif

const struct block_hash sha256_blocks = {.block_bytes = 64,
                                         .is_big_endian = true,
                                         .bytes_a_microsecond = 1500,
                                         sha256_kernels,
                                         IN_LIBCRYPTO(sha256_in_libcrypto),
                                         .add = multibuffer_add_blocks};
const struct block_hash sha512_blocks = {.block_bytes = 128,
                                         .is_big_endian = true,
                                         .bytes_a_microsecond = 700,
                                         sha512_kernels,
                                         IN_LIBCRYPTO(sha512_in_libcrypto),
                                         .add = multibuffer_add_blocks};

/*
 * Each hash's first chain is the fractional parts of the square roots of eight primes. SHA-256
 * takes their high 32 bits, and SHA-224 their low 32.
 */
#define DEFINE_OPS(bits, blocks, first_root, shift)                                                \
    static void sha##bits##_reset(void *opaque)                                                    \
    {                                                                                              \
        struct block_state *state = opaque;                                                        \
        *state = (struct block_state){&(blocks), .digest_bytes = (bits) / 8};                      \
        for (size_t i = 0; i < CHAIN_MOST_WORDS; i++)                                              \
            state->chain[i] = sha2_square_roots[(first_root) + i] >> (shift);                      \
    }                                                                                              \
    const struct hash_ops sha##bits##_ops = {                                                      \
        NULL, block_state_create, free, sha##bits##_reset, block_state_update, block_state_finish, \
        NULL}

DEFINE_OPS(224, sha256_blocks, 8, 0);
DEFINE_OPS(256, sha256_blocks, 0, 32);
DEFINE_OPS(384, sha512_blocks, 8, 0);
DEFINE_OPS(512, sha512_blocks, 0, 0);
