/* The fused kernel on PMULL. */
#include "crc32.h"

#include "../kernels.h"

#include <arm_neon.h>

typedef uint64x2_t vector;

static inline vector multiply_wide(uint64_t a, uint64_t b)
{
    return vreinterpretq_u64_p128(vmull_p64(a, b));
}

static inline uint64_t multiply(uint32_t a, uint32_t b)
{
    return vgetq_lane_u64(multiply_wide(a, b), 0);
}

static inline vector vector_load(const void *data)
{
    return vreinterpretq_u64_u8(vld1q_u8(data));
}

static inline vector vector_repeat(const void *halves)
{
    return vector_load(halves);
}

static inline vector vector_fold(vector sum, vector multiplier, vector next)
{
    const vector low = multiply_wide(vgetq_lane_u64(sum, 0), vgetq_lane_u64(multiplier, 0));
    const poly128_t high =
        vmull_high_p64(vreinterpretq_p64_u64(sum), vreinterpretq_p64_u64(multiplier));
    return veorq_u64(veorq_u64(low, next), vreinterpretq_u64_p128(high));
}

#define MIX_VECTORS MIX_VECTORS_128
#define MIX_WORDS MIX_WORDS_128
#define BLOCK_MULTIPLIERS castagnoli_block_multipliers_128
#include "../fused.h"

uint32_t castagnoli_fused_128(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}
