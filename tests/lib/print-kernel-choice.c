/* Usage: print-kernel-choice CRC [FEATURE]... Prints the kernels that such a CPU would get. */
#include "cpu.h"
#include "kernels.h"
#include "oracle.h"

#include <stdio.h>
#include <string.h>

static uint32_t feature_named(const char *name)
{
    static const struct {
        const char *name;
        uint32_t bit;
    } features[] = {{"crc32", CPU_CRC32},       {"clmul", CPU_CLMUL},     {"avx2", CPU_AVX2},
                    {"avx512", CPU_AVX512},     {"vpclmul", CPU_VPCLMUL}, {"wide", CPU_WIDE_CRC32},
                    {"fast", CPU_FAST_VPCLMUL}, {"eor3", CPU_EOR3}};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        if (strcmp(name, features[i].name) == 0)
            return features[i].bit;
    }
    return 0;
}

int main(int argc, char **argv)
{
    uint32_t features = 0;
    enum castagnoli_algorithm algorithm = CASTAGNOLI_CRC64NVME;
    while (algorithm > 0 && argc > 1 && strcmp(argv[1], oracles[algorithm].name) != 0)
        algorithm--;
    for (int i = 2; i < argc; i++)
        features |= feature_named(argv[i]);
    const struct castagnoli_crc *kernel;
    for (size_t i = 0; (kernel = castagnoli_kernel_for(algorithm, features, i)); i++)
        printf("%s%s", i ? " " : "", kernel->kernel_name);
    printf("\n");
    return 0;
}
