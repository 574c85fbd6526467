/* Armv8's CRC32C instructions, as chain.h wants them. */
#ifndef CASTAGNOLI_ARM_CRC32_H
#define CASTAGNOLI_ARM_CRC32_H

#include <arm_acle.h>
#include <stdint.h>

typedef uint32_t chain_register;

#define crc_64 __crc32cd
#define crc_32 __crc32cw
#define crc_16 __crc32ch
#define crc_8 __crc32cb

#endif
