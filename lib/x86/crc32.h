/* SSE4.2's crc32 instruction, as chain.h wants it. */
#ifndef CASTAGNOLI_X86_CRC32_H
#define CASTAGNOLI_X86_CRC32_H

#include "../compiler.h"

/* Narrowing it between two instructions would put a move on the critical path. */
typedef uint64_t chain_register;

#define crc_64 _mm_crc32_u64
#define crc_32 _mm_crc32_u32
#define crc_16 _mm_crc32_u16
#define crc_8 _mm_crc32_u8

#endif
