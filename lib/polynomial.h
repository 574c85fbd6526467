/*
 * Arithmetic modulo P, a CRC's polynomial.
 *
 * A CRC register is a polynomial of degree below the CRC's width, reflected: bit 0 is the highest
 * power, and bit width - 1 is x^0. Feeding it n zero bytes multiplies it by x^(8n). The public CRC
 * is the register inverted.
 */
#ifndef CASTAGNOLI_POLYNOMIAL_H
#define CASTAGNOLI_POLYNOMIAL_H

#include <stdint.h>

struct modulus {
    uint64_t terms; /* reflected, without the highest */
    unsigned width;
};

static inline uint64_t polynomial_times_x(struct modulus p, uint64_t a)
{
    return (a >> 1) ^ (p.terms & -(a & 1));
}

static inline uint64_t polynomial_multiply(struct modulus p, uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    for (a <<= 64 - p.width; a != 0; a <<= 1, b = polynomial_times_x(p, b))
        product ^= b & -(a >> 63);
    return product;
}

#endif
