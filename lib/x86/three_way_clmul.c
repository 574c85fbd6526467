/* The three-way kernel, merging with PCLMULQDQ. */
#include "../compiler.h"

TARGET_BEGIN("sse4.2,pclmul")

#define VECTOR_BITS 128
#include "crc32.h"
#include "vector.h"

#include "../kernels.h"

static inline uint64_t tier_multiply(uint32_t crc, const struct tier_multiplier *multiplier)
{
    return block_low(block_multiply_low(block_of(crc), block_of(multiplier->value)));
}

#include "../three_way.h"

uint32_t castagnoli_three_way_clmul(uint32_t crc, const void *data, size_t size)
{
    return three_way(crc, data, size);
}

TARGET_END
