/* The fused kernel on VPCLMULQDQ with AVX2. */
#include "clmul.h"
#include "crc32.h"

#include "../kernels.h"

typedef __m256i vector;

static inline vector vector_load(const void *data)
{
    return _mm256_loadu_si256(data);
}

static inline vector vector_repeat(const void *halves)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(halves));
}

static inline vector vector_fold(vector sum, vector multiplier, vector next)
{
    const vector low = _mm256_clmulepi64_epi128(sum, multiplier, LOW_HALVES);
    const vector high = _mm256_clmulepi64_epi128(sum, multiplier, HIGH_HALVES);
    return _mm256_xor_si256(_mm256_xor_si256(low, next), high);
}

#define MIX_VECTORS MIX_VECTORS_256
#define MIX_WORDS MIX_WORDS_256
#define BLOCK_MULTIPLIERS castagnoli_block_multipliers_256
#include "../fused.h"

uint32_t castagnoli_fused_256(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}
