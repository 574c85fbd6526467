/* Stands in for the library, to give test-kernels.c the 512-bit kernel as built on emulated
 * vectors. */
#include "kernels.h"

#include <string.h>

castagnoli_kernel *castagnoli_kernel_find(const char *name)
{
    return strcmp(name, "vpclmul-512") == 0 ? castagnoli_fused_512 : NULL;
}
