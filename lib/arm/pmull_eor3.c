/* The kernels on PMULL and the three-way XOR, as on Apple's CPUs and from Graviton3 on. */
#include "../compiler.h"

TARGET_BEGIN_ARM("arch=armv8.2-a+crc+crypto+sha3", "crc,aes,sha3")

#include "crc32.h"
#include "vector.h"

#define FOLD_VECTORS 12 /* enough to fill four multipliers */
#define MIX(field) MIX_EOR3_##field
#define MIX_MULTIPLIERS castagnoli_multipliers_MIX_EOR3
#include "../fused.h"

uint64_t castagnoli_fold_eor3(uint64_t crc, const void *data, size_t size,
                              const struct descriptor *descriptor)
{
    return fold(crc, data, size, descriptor);
}

uint32_t castagnoli_fused_eor3(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}

TARGET_END
