/* What the CPU and the operating system let the kernels use. */
#ifndef CASTAGNOLI_CPU_H
#define CASTAGNOLI_CPU_H

#include <stdint.h>

/* The Arm kernels read words as the x86 ones do, so big-endian Arm gets the portable kernel. */
#if defined(__x86_64__)
#define CPU_IS_X86
#elif defined(__AARCH64EL__)
#define CPU_IS_ARM
#endif

enum cpu_feature {
    CPU_PROBED = 1 << 0, /* tells "no features" from "not asked yet" */
    CPU_CRC32 = 1 << 1,  /* SSE4.2, or Arm's CRC32 */
    CPU_CLMUL = 1 << 2,  /* PCLMULQDQ, or Arm's PMULL */
    CPU_AVX2 = 1 << 3,
    CPU_AVX512 = 1 << 4, /* F, VL, DQ and BW */
    CPU_VPCLMUL = 1 << 5,
    CPU_WIDE_CRC32 = 1 << 6,   /* it starts more than one crc32 a cycle */
    CPU_FAST_VPCLMUL = 1 << 7, /* it starts a 512-bit multiply each cycle */
    CPU_EOR3 = 1 << 8,         /* of Arm's SHA3 extension */
    CPU_SHA256 = 1 << 9,       /* for the command's own kernels */
};

__attribute__((visibility("hidden"))) uint32_t castagnoli_cpu_features(void);

#endif
