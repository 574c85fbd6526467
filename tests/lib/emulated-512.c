/* Stands in for kernels.c, to give test-kernels.c the 512-bit kernels, on emulated vectors. */
#include "kernels.h"

const struct castagnoli_crc *castagnoli_kernel_for(enum castagnoli_algorithm algorithm,
                                                   uint32_t features, size_t index)
{
    static const struct castagnoli_crc kernels[][3] = {
        {{&castagnoli_descriptor_crc32c, "vpclmul-512-wide", .run_crc32c = castagnoli_fused_wide},
         {&castagnoli_descriptor_crc32c, "vpclmul-512-light", .run_crc32c = castagnoli_fused_light},
         {&castagnoli_descriptor_crc32c, "vpclmul-512", .run_crc32c = castagnoli_fused_512}},
        {{&castagnoli_descriptor_crc32, "vpclmul-512", .run = castagnoli_fold_512}},
        {{&castagnoli_descriptor_crc64nvme, "vpclmul-512", .run = castagnoli_fold_512}},
    };
    (void)features;
    return index < 3 && kernels[algorithm][index].descriptor ? &kernels[algorithm][index] : NULL;
}
