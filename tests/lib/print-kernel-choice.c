/* Usage: print-kernel-choice [FEATURE]... Prints the kernels that a CPU with those features would
 * get. */
#include "cpu.h"
#include "kernels.h"

#include <stdio.h>
#include <string.h>

static uint32_t feature_named(const char *name)
{
    static const struct {
        const char *name;
        uint32_t bit;
    } features[] = {{"crc32", CPU_CRC32},
                    {"clmul", CPU_CLMUL},
                    {"avx2", CPU_AVX2},
                    {"avx512", CPU_AVX512},
                    {"vpclmul", CPU_VPCLMUL}};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        if (strcmp(name, features[i].name) == 0)
            return features[i].bit;
    }
    return 0;
}

int main(int argc, char **argv)
{
    uint32_t features = 0;
    for (int i = 1; i < argc; i++)
        features |= feature_named(argv[i]);
    const struct kernel *kernel;
    for (size_t i = 0; (kernel = castagnoli_kernel_for(features, i)); i++)
        printf("%s%s", i ? " " : "", kernel->name);
    printf("\n");
    return 0;
}
