/* What the kernels ask of gcc and clang. */
#ifndef CASTAGNOLI_COMPILER_H
#define CASTAGNOLI_COMPILER_H

/* Every system header that a kernel needs, because none may come after TARGET_BEGIN. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_acle.h>
#include <arm_neon.h>
#endif

#define PRAGMA(text) _Pragma(#text)

/*
 * Lets the functions in between use these instructions. Nothing else does, so one binary runs on
 * every CPU of its architecture. On Arm, the two compilers spell them differently.
 */
#ifdef __clang__
#if defined(__x86_64__) && __clang_major__ >= 14
#define ALSO ",crc32" /* which SSE4.2 does not imply under every driver */
#else
#define ALSO ""
#endif
#define TARGET_BEGIN(features)                                                                     \
    PRAGMA(clang attribute push(__attribute__((target(features ALSO))), apply_to = function))
#define TARGET_BEGIN_ARM(for_gcc, for_clang) TARGET_BEGIN(for_clang)
#define TARGET_END PRAGMA(clang attribute pop)
#define UNROLLED PRAGMA(clang loop unroll(full))
#define NOT_UNROLLED PRAGMA(clang loop unroll(disable))
/* Or clang would rewrite a loop to index from several bases, which is 15% slower on Zen 3. */
#define KEEP_AS_POINTER(pointer) __asm__("" : "+r"(pointer))
#else
#define TARGET_BEGIN(features) PRAGMA(GCC target(features))
#define TARGET_BEGIN_ARM(for_gcc, for_clang) TARGET_BEGIN(for_gcc)
#define TARGET_END
#define UNROLLED PRAGMA(GCC unroll 32)
#define NOT_UNROLLED PRAGMA(GCC unroll 1)
#define KEEP_AS_POINTER(pointer) (void)0
#endif

/*
 * Makes gcc compute a value here. Otherwise it puts each off until it is used, which sorts a loop's
 * crc32s and multiplies into bunches, and on Zen 3 costs 15%. `kind` is the register's constraint.
 */
#if defined(__x86_64__) && !defined(__clang__) && !defined(EMULATE_AVX512)
#define KEEP_IN_PLACE(value, kind) __asm__ volatile("" : : kind(value))
#else
#define KEEP_IN_PLACE(value, kind) (void)0
#endif

/* For functions whose loops are only fast once their arguments are constants. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
/* These keep taken branches and saved registers, their main costs, away from short inputs. */
#define NEVER_INLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(condition, 1)

#define WORD_BYTES sizeof(uint64_t)
#define CACHE_LINE_BYTES ((size_t)64)

static ALWAYS_INLINE void prefetch(const uint8_t *data, size_t size, size_t stride)
{
    UNROLLED
    for (size_t offset = 0; offset < size; offset += stride)
        __builtin_prefetch(data + offset);
}

#endif
