/* The fused kernel on PCLMULQDQ, in its AVX encoding. */
#include "clmul.h"
#include "crc32.h"

#include "../kernels.h"

typedef __m128i vector;

static inline vector vector_load(const void *data)
{
    return _mm_loadu_si128(data);
}

static inline vector vector_repeat(const void *halves)
{
    return vector_load(halves);
}

static inline vector vector_fold(vector sum, vector multiplier, vector next)
{
    const vector low = _mm_clmulepi64_si128(sum, multiplier, LOW_HALVES);
    const vector high = _mm_clmulepi64_si128(sum, multiplier, HIGH_HALVES);
    return _mm_xor_si128(_mm_xor_si128(low, next), high);
}

#define MIX_VECTORS MIX_VECTORS_128
#define MIX_WORDS MIX_WORDS_128
#define BLOCK_MULTIPLIERS castagnoli_block_multipliers_128
#include "../fused.h"

uint32_t castagnoli_fused_128(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}
