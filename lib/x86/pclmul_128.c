/* The kernels on PCLMULQDQ, in its AVX encoding. */
#include "../compiler.h"

TARGET_BEGIN("avx2,pclmul")

#define VECTOR_BITS 128
#include "crc32.h"
#include "vector.h"

#define FOLD_VECTORS 8
#define MIX(field) MIX_128_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_128
#define FOLD_MIN_BYTES FUSE_MIN_BYTES /* the multiplier alone is no faster than one chain */
#define FUSE_MIN_BYTES 288            /* on Skylake, one chain still wins at 256 */
#define FUSE_MAX_BYTES SIZE_MAX
#include "../fused.h"

uint64_t castagnoli_fold_128(uint64_t crc, const void *data, size_t size,
                             const struct descriptor *descriptor)
{
    return fold(crc, data, size, descriptor);
}

uint32_t castagnoli_fused_128(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}

TARGET_END
