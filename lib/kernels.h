/* The kernels of this architecture, and the choice among them. */
#ifndef CASTAGNOLI_KERNELS_H
#define CASTAGNOLI_KERNELS_H

#include "castagnoli.h"
#include "constants.h"

#pragma GCC visibility push(hidden)

/* A kernel for any CRC. */
typedef uint64_t generic_kernel(uint64_t crc, const void *data, size_t size,
                                const struct descriptor *descriptor);

struct castagnoli_crc {
    const struct descriptor *descriptor;
    const char *kernel_name;
    uint32_t needs; /* enum cpu_feature bits */
    /* One is set. */
    generic_kernel *run;
    castagnoli_kernel *run_crc32c;
};

/* The index-th best kernel for a CPU with these features, or null. A pure function. */
const struct castagnoli_crc *castagnoli_kernel_for(enum castagnoli_algorithm algorithm,
                                                   uint32_t features, size_t index);

/* Multiplies a register by x^(8 * bytes). */
uint64_t castagnoli_shift(const struct descriptor *descriptor, uint64_t value, uint64_t bytes);

generic_kernel castagnoli_portable;
generic_kernel castagnoli_chain_crc32;
generic_kernel castagnoli_fold_sse;
generic_kernel castagnoli_fold_128;
generic_kernel castagnoli_fold_256;
generic_kernel castagnoli_fold_512;
generic_kernel castagnoli_fold_eor3;

castagnoli_kernel castagnoli_portable_crc32c;
castagnoli_kernel castagnoli_three_way;
castagnoli_kernel castagnoli_three_way_clmul;
castagnoli_kernel castagnoli_fused_128;
castagnoli_kernel castagnoli_fused_256;
castagnoli_kernel castagnoli_fused_512;
castagnoli_kernel castagnoli_fused_light;
castagnoli_kernel castagnoli_fused_wide;
castagnoli_kernel castagnoli_fused_eor3;

#pragma GCC visibility pop

#endif
