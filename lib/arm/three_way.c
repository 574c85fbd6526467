/* The three-way kernel, merging by table. */
#include "../compiler.h"

TARGET_BEGIN_ARM("+crc", "crc")

#include "crc32.h"

#include "../kernels.h"
#include "../table_multiply.h"
#include "../three_way.h"

uint32_t castagnoli_three_way(uint32_t crc, const void *data, size_t size)
{
    return three_way(crc, data, size);
}

TARGET_END
