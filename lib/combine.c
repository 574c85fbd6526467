/* CRCs of data that is not at hand. */
#include "castagnoli.h"

#include "constants.h"
#include "polynomial.h"

/*
 * Multiplies by x^(8 * bytes). The table has a row for every bit of the count: zlib's trick of
 * wrapping at 32 rows is wrong for this polynomial, whose squarings repeat after 31.
 */
static uint32_t shift(uint32_t value, uint64_t bytes)
{
    for (size_t bit = 0; bytes != 0; bit++, bytes >>= 1) {
        if (bytes & 1)
            value = polynomial_multiply(value, castagnoli_byte_shifts[bit]);
    }
    return value;
}

uint32_t castagnoli_combine(uint32_t crc_a, uint32_t crc_b, uint64_t size_b)
{
    /* The inversion that ends A cancels the one that starts B. */
    return shift(crc_a, size_b) ^ crc_b;
}

uint32_t castagnoli_zeros(uint32_t crc, uint64_t count)
{
    return ~shift(~crc, count);
}
