/* castagnoli_combine() and castagnoli_zeros(), against real data and against matrix powers. */
#include "castagnoli.h"
#include "oracle.h"

static void check_against_data(void)
{
    enum { SIZE = 1000 };
    uint8_t data[SIZE];
    const uint8_t zeros[SIZE] = {0};
    fill_random(data, SIZE);
    const uint32_t whole = oracle_crc(0, data, SIZE);
    expect_crc(castagnoli_crc32c(0, data, SIZE), whole, "the default kernel", SIZE, 0);

    for (size_t cut = 0; cut <= SIZE; cut++) {
        const uint32_t head = oracle_crc(0, data, cut);
        const uint32_t tail = oracle_crc(0, data + cut, SIZE - cut);
        expect_crc(castagnoli_combine(head, tail, SIZE - cut), whole, "combine", cut, SIZE);
        expect_crc(castagnoli_zeros(head, cut), oracle_crc(head, zeros, cut), "zeros", cut, 0);
        expect_crc(oracle_zeros(head, cut), oracle_crc(head, zeros, cut), "the oracle", cut, 0);
    }
}

static void check_count(uint32_t crc, uint64_t count)
{
    const uint32_t expected = oracle_zeros(crc, count);
    expect_crc(castagnoli_zeros(crc, count), expected, "zeros", crc, count);
    expect_crc(castagnoli_combine(crc, oracle_zeros(0, count), count), expected, "combine", crc,
               count);
}

int main(void)
{
    check_against_data();
    uint64_t state = 1;
    for (int bit = 0; bit < 64; bit++) {
        const uint32_t crc = (uint32_t)next_random(&state);
        const uint64_t power = UINT64_C(1) << bit;
        check_count(crc, power - 1);
        check_count(crc, power);
        check_count(crc, power + 1);
        check_count(crc, next_random(&state) >> bit);
    }
    check_count(0xe3069283, UINT64_MAX);
    return 0;
}
