/* The three-way kernel, merging with PCLMULQDQ. */
#include "clmul.h"
#include "crc32.h"

#include "../constants.h"
#include "../kernels.h"

static inline uint64_t tier_multiply(uint32_t crc, const struct tier_multiplier *multiplier)
{
    return multiply(crc, multiplier->value);
}

#include "../three_way.h"

uint32_t castagnoli_three_way_clmul(uint32_t crc, const void *data, size_t size)
{
    return three_way(crc, data, size);
}
