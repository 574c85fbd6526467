/* The entry points that choose a kernel. */
#include "castagnoli.h"

#include "cpu.h"
#include "kernels.h"

#include <stdatomic.h>
#include <string.h>

static castagnoli_kernel choose_and_run;

/*
 * Asking the CPU takes microseconds in a virtual machine, so both answers are kept. Threads that
 * race to fill them in store the same values.
 */
static castagnoli_kernel *_Atomic default_kernel = choose_and_run;
static _Atomic uint32_t known_features;

static const struct kernel *usable_kernel(size_t index)
{
    uint32_t features = atomic_load_explicit(&known_features, memory_order_relaxed);
    if (features == 0) {
        features = castagnoli_cpu_features() | CPU_PROBED;
        atomic_store_explicit(&known_features, features, memory_order_relaxed);
    }
    return castagnoli_kernel_for(features, index);
}

static uint32_t choose_and_run(uint32_t crc, const void *data, size_t size)
{
    castagnoli_kernel *best = usable_kernel(0)->run;
    atomic_store_explicit(&default_kernel, best, memory_order_relaxed);
    return best(crc, data, size);
}

/* The kernels invert the CRC themselves, so that this is a jump: short inputs would feel a call. */
uint32_t castagnoli_crc32c(uint32_t crc, const void *data, size_t size)
{
    return atomic_load_explicit(&default_kernel, memory_order_relaxed)(crc, data, size);
}

const char *castagnoli_kernel_name(size_t index)
{
    const struct kernel *kernel = usable_kernel(index);
    return kernel ? kernel->name : NULL;
}

castagnoli_kernel *castagnoli_kernel_find(const char *name)
{
    const struct kernel *kernel;
    for (size_t i = 0; name && (kernel = usable_kernel(i)); i++) {
        if (strcmp(kernel->name, name) == 0)
            return kernel->run;
    }
    return NULL;
}

const char *castagnoli_version(void)
{
    return CASTAGNOLI_VERSION;
}
