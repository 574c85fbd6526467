#include "kernels.h"

#include "cpu.h"

enum { CRC32_AND_CLMUL = CPU_CRC32 | CPU_CLMUL };

/* Best first. */
static const struct kernel kernels[] = {
#if defined(CPU_IS_X86)
    {"vpclmul-512", CRC32_AND_CLMUL | CPU_VPCLMUL | CPU_AVX2 | CPU_AVX512, castagnoli_fused_512},
    {"vpclmul-256", CRC32_AND_CLMUL | CPU_VPCLMUL | CPU_AVX2, castagnoli_fused_256},
    /* Before AVX2, a multiply took about eight cycles, which is too slow to fold with. */
    {"pclmul-128", CRC32_AND_CLMUL | CPU_AVX2, castagnoli_fused_128},
    {"three-way-clmul", CRC32_AND_CLMUL, castagnoli_three_way_clmul},
    {"three-way", CPU_CRC32, castagnoli_three_way},
#elif defined(CPU_IS_ARM)
    {"pmull-128", CRC32_AND_CLMUL, castagnoli_fused_128},
    {"three-way", CPU_CRC32, castagnoli_three_way},
#endif
    {"portable", 0, castagnoli_portable},
};

const struct kernel *castagnoli_kernel_for(uint32_t features, size_t index)
{
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if ((kernels[i].needs & ~features) == 0 && index-- == 0)
            return &kernels[i];
    }
    return NULL;
}
