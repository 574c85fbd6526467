/* The fused kernel for AVX-512 CPUs that start several crc32s a cycle. */
#include "avx512.h"

TARGET_BEGIN_AVX512

#include "crc32.h"
#include "vector.h"

#define MIX(field) MIX_WIDE_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_WIDE
#include "../fused.h"

uint32_t castagnoli_fused_wide(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}

TARGET_END
