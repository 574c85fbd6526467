/*
 * Arithmetic modulo P, the Castagnoli polynomial.
 *
 * A CRC register is a polynomial of degree below 32, reflected: bit 31 is x^0 and bit 0 is x^31.
 * Feeding it n zero bytes multiplies it by x^(8n). The public CRC is the register inverted.
 */
#ifndef CASTAGNOLI_POLYNOMIAL_H
#define CASTAGNOLI_POLYNOMIAL_H

#include <stdint.h>

#define POLYNOMIAL_P UINT32_C(0x82f63b78) /* without its x^32 */
#define POLYNOMIAL_ONE UINT32_C(0x80000000)

static inline uint32_t polynomial_times_x(uint32_t a)
{
    return (a >> 1) ^ (POLYNOMIAL_P & -(a & 1));
}

static inline uint32_t polynomial_multiply(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (; a != 0; a <<= 1, b = polynomial_times_x(b))
        product ^= b & -(a >> 31);
    return product;
}

#endif
