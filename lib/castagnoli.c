/* The entry points that choose a kernel. */
#include "castagnoli.h"

#include "cpu.h"
#include "kernels.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

static castagnoli_kernel choose_crc32c;
static generic_kernel choose_generic;

/*
 * Asking the CPU takes microseconds in a virtual machine, so the answers are kept. Threads that
 * race to fill them in store the same values.
 */
static _Atomic uint32_t known_features;
static castagnoli_kernel *_Atomic best_crc32c = choose_crc32c;
static generic_kernel *_Atomic best_crc32 = choose_generic;
static generic_kernel *_Atomic best_crc64nvme = choose_generic;

static const struct castagnoli_crc *usable(enum castagnoli_algorithm algorithm, size_t index)
{
    uint32_t features = atomic_load_explicit(&known_features, memory_order_relaxed);
    if (features == 0) {
        features = castagnoli_cpu_features() | CPU_PROBED;
        atomic_store_explicit(&known_features, features, memory_order_relaxed);
    }
    return castagnoli_kernel_for(algorithm, features, index);
}

static const struct castagnoli_crc *named(enum castagnoli_algorithm algorithm, const char *name)
{
    const struct castagnoli_crc *crc;
    for (size_t i = 0; name && (crc = usable(algorithm, i)); i++) {
        if (strcmp(crc->kernel_name, name) == 0)
            return crc;
    }
    return NULL;
}

static uint32_t choose_crc32c(uint32_t crc, const void *data, size_t size)
{
    castagnoli_kernel *best = usable(CASTAGNOLI_CRC32C, 0)->run_crc32c;
    atomic_store_explicit(&best_crc32c, best, memory_order_relaxed);
    return best(crc, data, size);
}

static uint64_t choose_generic(uint64_t crc, const void *data, size_t size,
                               const struct descriptor *descriptor)
{
    const bool is_crc32 = descriptor == &castagnoli_descriptor_crc32;
    generic_kernel *best = usable(is_crc32 ? CASTAGNOLI_CRC32 : CASTAGNOLI_CRC64NVME, 0)->run;
    atomic_store_explicit(is_crc32 ? &best_crc32 : &best_crc64nvme, best, memory_order_relaxed);
    return best(crc, data, size, descriptor);
}

/* The kernels invert the CRC themselves, so that no work follows them: short inputs feel it. */
uint32_t castagnoli_crc32c(uint32_t crc, const void *data, size_t size)
{
    return atomic_load_explicit(&best_crc32c, memory_order_relaxed)(crc, data, size);
}

uint32_t castagnoli_crc32(uint32_t crc, const void *data, size_t size)
{
    generic_kernel *best = atomic_load_explicit(&best_crc32, memory_order_relaxed);
    return (uint32_t)best(crc, data, size, &castagnoli_descriptor_crc32);
}

uint64_t castagnoli_crc64nvme(uint64_t crc, const void *data, size_t size)
{
    generic_kernel *best = atomic_load_explicit(&best_crc64nvme, memory_order_relaxed);
    return best(crc, data, size, &castagnoli_descriptor_crc64nvme);
}

const char *castagnoli_kernel_name(size_t index)
{
    const struct castagnoli_crc *crc = usable(CASTAGNOLI_CRC32C, index);
    return crc ? crc->kernel_name : NULL;
}

castagnoli_kernel *castagnoli_kernel_find(const char *name)
{
    const struct castagnoli_crc *crc = named(CASTAGNOLI_CRC32C, name);
    return crc ? crc->run_crc32c : NULL;
}

const struct castagnoli_crc *castagnoli_crc_get(enum castagnoli_algorithm algorithm, size_t index)
{
    return usable(algorithm, index);
}

const struct castagnoli_crc *castagnoli_crc_find(enum castagnoli_algorithm algorithm,
                                                 const char *name)
{
    return named(algorithm, name);
}

const char *castagnoli_crc_kernel_name(const struct castagnoli_crc *crc)
{
    return crc->kernel_name;
}

uint64_t castagnoli_crc_update(const struct castagnoli_crc *crc, uint64_t value, const void *data,
                               size_t size)
{
    return crc->run ? crc->run(value & crc->descriptor->ones, data, size, crc->descriptor)
                    : crc->run_crc32c((uint32_t)value, data, size);
}

const char *castagnoli_version(void)
{
    return CASTAGNOLI_VERSION;
}
