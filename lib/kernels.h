/* The kernels of this architecture, and the choice among them. */
#ifndef CASTAGNOLI_KERNELS_H
#define CASTAGNOLI_KERNELS_H

#include "castagnoli.h"

struct kernel {
    const char *name;
    uint32_t needs; /* enum cpu_feature bits */
    castagnoli_kernel *run;
};

/* The index-th best kernel for a CPU with these features, or null. A pure function. */
const struct kernel *castagnoli_kernel_for(uint32_t features, size_t index);

castagnoli_kernel castagnoli_portable;
castagnoli_kernel castagnoli_three_way;
castagnoli_kernel castagnoli_three_way_clmul;
castagnoli_kernel castagnoli_fused_128;
castagnoli_kernel castagnoli_fused_256;
castagnoli_kernel castagnoli_fused_512;

#endif
