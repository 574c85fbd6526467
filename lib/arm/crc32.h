/* Armv8's CRC instructions, as chain.h wants them: CRC-32C's, or zlib's under ZLIB_CRC32. */
#ifndef CASTAGNOLI_ARM_CRC32_H
#define CASTAGNOLI_ARM_CRC32_H

#include "../compiler.h"

typedef uint32_t chain_register;

/* Before version 16, clang declares the intrinsics only if the whole file may use them. */
#ifdef __clang__
#define INSTRUCTION(name) __builtin_arm_##name
#else
#define INSTRUCTION(name) __##name
#endif

#ifdef ZLIB_CRC32
#define crc_64 INSTRUCTION(crc32d)
#define crc_32 INSTRUCTION(crc32w)
#define crc_16 INSTRUCTION(crc32h)
#define crc_8 INSTRUCTION(crc32b)
#else
#define crc_64 INSTRUCTION(crc32cd)
#define crc_32 INSTRUCTION(crc32cw)
#define crc_16 INSTRUCTION(crc32ch)
#define crc_8 INSTRUCTION(crc32cb)
#endif

#endif
