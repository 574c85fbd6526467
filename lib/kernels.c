/* The table of kernels. */
#include "kernels.h"

#include "cpu.h"

enum {
    NEEDS_CLMUL = CPU_CRC32 | CPU_CLMUL,
    NEEDS_AVX2 = NEEDS_CLMUL | CPU_AVX2,
    NEEDS_256 = NEEDS_AVX2 | CPU_VPCLMUL,
    NEEDS_512 = NEEDS_256 | CPU_AVX512,
};

/* clang-format off */
#define CRC32C(name, needs, kernel) {&castagnoli_descriptor_crc32c, name, needs, NULL, kernel}
#define CRC32(name, needs, kernel) {&castagnoli_descriptor_crc32, name, needs, kernel, NULL}
#define BOTH_OTHERS(name, needs, kernel) \
    CRC32(name, needs, kernel), {&castagnoli_descriptor_crc64nvme, name, needs, kernel, NULL}
/* clang-format on */

/* For each CRC, best first. */
static const struct castagnoli_crc kernels[] = {
#if defined(CPU_IS_X86)
    CRC32C("vpclmul-512-wide", NEEDS_512 | CPU_WIDE_CRC32, castagnoli_fused_wide),
    CRC32C("vpclmul-512-light", NEEDS_512 | CPU_FAST_VPCLMUL, castagnoli_fused_light),
    CRC32C("vpclmul-512", NEEDS_512, castagnoli_fused_512),
    CRC32C("vpclmul-256", NEEDS_256, castagnoli_fused_256),
    /* Before AVX2, a multiply took about eight cycles, which loses to crc32 but beats tables. */
    CRC32C("pclmul-128", NEEDS_AVX2, castagnoli_fused_128),
    CRC32C("three-way-clmul", NEEDS_CLMUL, castagnoli_three_way_clmul),
    CRC32C("three-way", CPU_CRC32, castagnoli_three_way),
    BOTH_OTHERS("vpclmul-512", NEEDS_512, castagnoli_fold_512),
    BOTH_OTHERS("vpclmul-256", NEEDS_256, castagnoli_fold_256),
    BOTH_OTHERS("pclmul-128", NEEDS_AVX2, castagnoli_fold_128),
    BOTH_OTHERS("pclmul-sse", NEEDS_CLMUL, castagnoli_fold_sse),
#elif defined(CPU_IS_ARM)
    CRC32C("pmull-eor3", NEEDS_CLMUL | CPU_EOR3, castagnoli_fused_eor3),
    CRC32C("pmull-128", NEEDS_CLMUL, castagnoli_fused_128),
    CRC32C("three-way", CPU_CRC32, castagnoli_three_way),
    BOTH_OTHERS("pmull-eor3", NEEDS_CLMUL | CPU_EOR3, castagnoli_fold_eor3),
    BOTH_OTHERS("pmull-128", NEEDS_CLMUL, castagnoli_fold_128),
    CRC32("one-way", CPU_CRC32, castagnoli_chain_crc32),
#endif
    CRC32C("portable", 0, castagnoli_portable_crc32c),
    BOTH_OTHERS("portable", 0, castagnoli_portable),
};

const struct castagnoli_crc *castagnoli_kernel_for(enum castagnoli_algorithm algorithm,
                                                   uint32_t features, size_t index)
{
    const struct descriptor *wanted = algorithm == CASTAGNOLI_CRC32C ? &castagnoli_descriptor_crc32c
                                      : algorithm == CASTAGNOLI_CRC32 ? &castagnoli_descriptor_crc32
                                      : algorithm == CASTAGNOLI_CRC64NVME
                                          ? &castagnoli_descriptor_crc64nvme
                                          : NULL;
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (kernels[i].descriptor == wanted && (kernels[i].needs & ~features) == 0 && index-- == 0)
            return &kernels[i];
    }
    return NULL;
}
