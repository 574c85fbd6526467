/* What the 512-bit kernels share. The cutoffs follow measurements on Ice Lake and Zen 5. */
#ifndef CASTAGNOLI_X86_AVX512_H
#define CASTAGNOLI_X86_AVX512_H

#include "../compiler.h"

/* LLVM 18 to 21 have a feature of their own for the full width. The tests emulate it on SSE. */
#if defined(EMULATE_AVX512)
#define TARGET_BEGIN_AVX512 TARGET_BEGIN("sse4.2,pclmul")
#elif defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define TARGET_BEGIN_AVX512 TARGET_BEGIN("avx512f,avx512vl,avx512dq,pclmul,vpclmulqdq,evex512")
#else
#define TARGET_BEGIN_AVX512 TARGET_BEGIN("avx512f,avx512vl,avx512dq,pclmul,vpclmulqdq")
#endif

#define VECTOR_BITS 512
#define FOLD_VECTORS 4

/* Two vectors take as many instructions as a chain over them does. */
#define FOLD_MIN_BYTES 128
/* Folding alone is ahead at 1,500 bytes, and fusing at 2,500. */
#define FUSE_MIN_BYTES 2048
/* From memory, one stream beats a stripe's several, by 10 to 80%. This is past any L2. */
#define FUSE_MAX_BYTES ((size_t)4 << 20)

#endif
