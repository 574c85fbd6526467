/* CRCs of data that is not at hand. */
#include "kernels.h"

/*
 * The table has a row for every bit of the count: zlib's trick of
 * wrapping at 32 rows is wrong for CRC-32C, whose squarings repeat after 31.
 */
uint64_t castagnoli_shift(const struct descriptor *descriptor, uint64_t value, uint64_t bytes)
{
    value &= descriptor->ones;
    for (size_t bit = 0; bytes != 0; bit++, bytes >>= 1) {
        if (bytes & 1)
            value = polynomial_multiply(descriptor->modulus, value, descriptor->byte_shifts[bit]);
    }
    return value;
}

/* The inversion that ends A cancels the one that starts B. */
uint64_t castagnoli_crc_combine(const struct castagnoli_crc *crc, uint64_t value_a,
                                uint64_t value_b, uint64_t size_b)
{
    return castagnoli_shift(crc->descriptor, value_a, size_b) ^ value_b;
}

uint64_t castagnoli_crc_zeros(const struct castagnoli_crc *crc, uint64_t value, uint64_t count)
{
    return castagnoli_shift(crc->descriptor, ~value, count) ^ crc->descriptor->ones;
}

uint32_t castagnoli_combine(uint32_t crc_a, uint32_t crc_b, uint64_t size_b)
{
    return (uint32_t)castagnoli_shift(&castagnoli_descriptor_crc32c, crc_a, size_b) ^ crc_b;
}

uint32_t castagnoli_zeros(uint32_t crc, uint64_t count)
{
    return ~(uint32_t)castagnoli_shift(&castagnoli_descriptor_crc32c, ~crc, count);
}
