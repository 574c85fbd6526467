/* What the kernels of block hashes ask of gcc and clang. */
#ifndef DIGEST_VECTORS_H
#define DIGEST_VECTORS_H

#include <cpu.h>
#include <string.h>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* Lists F(i, x) for that many values of i. */
#define EACH_4(F, x, i) F(i, x), F((i) + 1, x), F((i) + 2, x), F((i) + 3, x)
#define EACH_8(F, x, i) EACH_4(F, x, i), EACH_4(F, x, (i) + 4)
#define EACH_16(F, x, i) EACH_8(F, x, i), EACH_8(F, x, (i) + 8)
#define EACH_32(F, x, i) EACH_16(F, x, i), EACH_16(F, x, (i) + 16)
#define EACH_64(F, x, i) EACH_32(F, x, i), EACH_32(F, x, (i) + 32)

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#define UNROLL _Pragma("GCC unroll 128")
#endif

#define SWAP_BYTES(word)                                                                           \
    _Generic(word, uint32_t                                                                        \
             : __builtin_bswap32((uint32_t)(word)), uint64_t                                       \
             : __builtin_bswap64(word))

#define TARGET_AVX2 __attribute__((target("avx2")))

/* Where no CPU has AVX-512, the tests let the compiler split its vectors into narrow ones. */
#if defined(EMULATE_AVX512)
#define TARGET_AVX512
#elif defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define TARGET_AVX512 __attribute__((target("avx512f,avx512bw,evex512")))
#else
#define TARGET_AVX512 __attribute__((target("avx512f,avx512bw")))
#endif
#ifdef EMULATE_AVX512
#define REGISTER_AVX512 "+m"
#define NEEDS_AVX512 CPU_PROBED
#else
#define REGISTER_AVX512 "+v"
#define NEEDS_AVX512 CPU_AVX512
#endif

#endif
