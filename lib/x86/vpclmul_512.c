/* The kernels on VPCLMULQDQ with AVX-512. */
#include "avx512.h"

TARGET_BEGIN_AVX512

#include "crc32.h"
#include "vector.h"

#define MIX(field) MIX_512_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_512
#include "../fused.h"

uint64_t castagnoli_fold_512(uint64_t crc, const void *data, size_t size,
                             const struct descriptor *descriptor)
{
    return fold(crc, data, size, descriptor);
}

uint32_t castagnoli_fused_512(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}

TARGET_END
