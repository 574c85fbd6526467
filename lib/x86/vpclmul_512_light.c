/* The fused kernel for CPUs that start a 512-bit multiply, but only one crc32, each cycle. */
#include "avx512.h"

TARGET_BEGIN_AVX512

#include "crc32.h"
#include "vector.h"

#define MIX(field) MIX_LIGHT_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_LIGHT
#include "../fused.h"

uint32_t castagnoli_fused_light(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}

TARGET_END
