/* x86's vectors, as fold.h wants them. The including file first defines VECTOR_BITS. */
#ifndef CASTAGNOLI_X86_VECTOR_H
#define CASTAGNOLI_X86_VECTOR_H

#include "../compiler.h"

/* Selectors: which half of each operand's 128 bits the instruction multiplies. */
enum { LOW_HALVES = 0x00, LOW_BY_HIGH = 0x10, HIGH_HALVES = 0x11 };

typedef __m128i block;

#define block_xor _mm_xor_si128
#define block_shuffle _mm_shuffle_epi8
#define block_of(word) _mm_cvtsi64_si128((long long)(word))
#define block_low(a) ((uint64_t)_mm_cvtsi128_si64(a))
#define block_high(a) ((uint64_t)_mm_extract_epi64(a, 1))
#define block_load(data) _mm_loadu_si128((const void *)(data))
#define block_multiply_low(a, b) _mm_clmulepi64_si128(a, b, LOW_HALVES)
#define block_multiply_across(a, b) _mm_clmulepi64_si128(a, b, LOW_BY_HIGH)

static inline block block_fold(block sum, block powers, block next)
{
    const block low = _mm_clmulepi64_si128(sum, powers, LOW_HALVES);
    const block high = _mm_clmulepi64_si128(sum, powers, HIGH_HALVES);
    return _mm_xor_si128(_mm_xor_si128(low, next), high);
}

#if VECTOR_BITS == 128

#include "../one_block.h"

#elif VECTOR_BITS == 256

typedef __m256i vector;

#define vector_xor _mm256_xor_si256
#define vector_repeat _mm256_broadcastsi128_si256
#define vector_widen _mm256_zextsi128_si256
#define vector_load(data) _mm256_loadu_si256((const void *)(data))

static inline vector vector_fold(vector sum, vector powers, vector next)
{
    const vector low = _mm256_clmulepi64_epi128(sum, powers, LOW_HALVES);
    const vector high = _mm256_clmulepi64_epi128(sum, powers, HIGH_HALVES);
    return _mm256_xor_si256(_mm256_xor_si256(low, next), high);
}

static inline block vector_narrow(vector sum)
{
    return _mm_xor_si128(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
}

#else

typedef __m512i vector;

#define vector_xor _mm512_xor_si512
#define vector_repeat _mm512_broadcast_i32x4
#define vector_load _mm512_loadu_si512
#define vector_widen(a) _mm512_inserti32x4(_mm512_setzero_si512(), a, 0)

/* The instruction overwrites its first operand. If that is the last product, gcc adds no move. */
static inline vector vector_fold(vector sum, vector powers, vector next)
{
    enum { XOR_OF_THREE = 0x96 };
    const vector low = _mm512_clmulepi64_epi128(sum, powers, LOW_HALVES);
    const vector high = _mm512_clmulepi64_epi128(sum, powers, HIGH_HALVES);
    return _mm512_ternarylogic_epi64(high, low, next, XOR_OF_THREE);
}

static inline block vector_narrow(vector sum)
{
    const __m256i half =
        _mm256_xor_si256(_mm512_castsi512_si256(sum), _mm512_extracti64x4_epi64(sum, 1));
    return _mm_xor_si128(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
}

#endif

#endif
