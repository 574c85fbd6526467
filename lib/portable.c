/* The kernel for any CPU: a table look-up for each byte, a slice of them at a time. */
#include "constants.h"
#include "kernels.h"

/* Assembled from bytes to be right on either byte order; compilers make it one load. */
static uint32_t little_endian_32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* What four bytes add to the register when `after` more bytes follow them in the slice. */
static inline uint32_t look_up(uint32_t bytes, size_t after)
{
    const uint32_t(*table)[256] = castagnoli_slices + after;
    return table[3][bytes & 0xff] ^ table[2][bytes >> 8 & 0xff] ^ table[1][bytes >> 16 & 0xff] ^
           table[0][bytes >> 24];
}

uint32_t castagnoli_portable(uint32_t crc, const void *data, size_t size)
{
    const uint8_t *next = data;
    crc = ~crc;
    for (; size >= SLICE_BYTES; size -= SLICE_BYTES, next += SLICE_BYTES)
        crc = look_up(little_endian_32(next + 4), 0) ^ look_up(little_endian_32(next) ^ crc, 4);
    for (; size > 0; size--, next++)
        crc = (crc >> 8) ^ castagnoli_slices[0][(crc ^ *next) & 0xff];
    return ~crc;
}
