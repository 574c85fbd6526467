/* The fused kernel on VPCLMULQDQ with AVX-512. */
#include "clmul.h"
#include "crc32.h"

#include "../kernels.h"

typedef __m512i vector;

static inline vector vector_load(const void *data)
{
    return _mm512_loadu_si512(data);
}

static inline vector vector_repeat(const void *halves)
{
    return _mm512_broadcast_i32x4(_mm_loadu_si128(halves));
}

static inline vector vector_fold(vector sum, vector multiplier, vector next)
{
    const vector low = _mm512_clmulepi64_epi128(sum, multiplier, LOW_HALVES);
    const vector high = _mm512_clmulepi64_epi128(sum, multiplier, HIGH_HALVES);
    enum { XOR_OF_THREE = 0x96 };
    return _mm512_ternarylogic_epi64(low, high, next, XOR_OF_THREE);
}

#define MIX_VECTORS MIX_VECTORS_512
#define MIX_WORDS MIX_WORDS_512
#define BLOCK_MULTIPLIERS castagnoli_block_multipliers_512
#include "../fused.h"

uint32_t castagnoli_fused_512(uint32_t crc, const void *data, size_t size)
{
    return fused(crc, data, size);
}
