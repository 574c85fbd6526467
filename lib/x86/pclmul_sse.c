/* Folding on PCLMULQDQ, for CPUs without AVX2. */
#include "../compiler.h"

TARGET_BEGIN("sse4.2,pclmul")

#define VECTOR_BITS 128
#include "vector.h"

#define FOLD_VECTORS 8
#include "../fold.h"

uint64_t castagnoli_fold_sse(uint64_t crc, const void *data, size_t size,
                             const struct descriptor *descriptor)
{
    return fold(crc, data, size, descriptor);
}

TARGET_END
