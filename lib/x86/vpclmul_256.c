/* The kernels on VPCLMULQDQ with AVX2. */
#include "../compiler.h"

TARGET_BEGIN("avx2,pclmul,vpclmulqdq")

#define VECTOR_BITS 256
#include "crc32.h"
#include "vector.h"

#define FOLD_VECTORS 4
#define MIX(field) MIX_256_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_256
/* Measured on Zen 3, where prefetching costs a cached input nothing. */
#define FOLD_MIN_BYTES 192
#define FUSE_MIN_BYTES 512
#define FUSE_MAX_BYTES SIZE_MAX
#include "../fused.h"

#define SPARSE_WIDTH 32
#include "../tandem.h"

uint64_t castagnoli_fold_256(uint64_t crc, const void *data, size_t size,
                             const struct descriptor *descriptor)
{
    return tandem(crc, data, size, descriptor);
}

uint32_t castagnoli_fused_256(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}

TARGET_END
