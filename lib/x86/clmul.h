/* PCLMULQDQ on two scalars. */
#ifndef CASTAGNOLI_X86_CLMUL_H
#define CASTAGNOLI_X86_CLMUL_H

#include <immintrin.h>
#include <stdint.h>

/* Selectors: which half of each 128 bits the instruction multiplies. */
enum { LOW_HALVES = 0x00, HIGH_HALVES = 0x11 };

static inline uint64_t multiply(uint32_t a, uint32_t b)
{
    const __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi32_si128((int)a), _mm_cvtsi32_si128((int)b), LOW_HALVES);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

#endif
