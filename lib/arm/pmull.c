/* The kernels on PMULL. */
#include "../compiler.h"

TARGET_BEGIN_ARM("+crc+crypto", "crc,aes")

#include "crc32.h"
#include "vector.h"

#define FOLD_VECTORS 8
#define MIX(field) MIX_128_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_128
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
