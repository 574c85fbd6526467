/* CRC-32 on one chain of its instruction, for CPUs with no PMULL, such as the Raspberry Pi 4's. */
#include "../compiler.h"

TARGET_BEGIN_ARM("+crc", "crc")

#define ZLIB_CRC32
#include "crc32.h"

#include "../chain.h"
#include "../kernels.h"

uint64_t castagnoli_chain_crc32(uint64_t crc, const void *data, size_t size,
                                const struct descriptor *descriptor)
{
    return chain(~(uint32_t)crc, data, size) ^ descriptor->ones;
}

TARGET_END
