/* Each CRC's own function, combine and zeros: against published values, data, and matrix powers. */
#include "castagnoli.h"
#include "oracle.h"

static uint64_t by_own_function(enum castagnoli_algorithm algorithm, uint64_t crc, const void *data,
                                size_t size)
{
    return algorithm == CASTAGNOLI_CRC32C  ? castagnoli_crc32c((uint32_t)crc, data, size)
           : algorithm == CASTAGNOLI_CRC32 ? castagnoli_crc32((uint32_t)crc, data, size)
                                           : castagnoli_crc64nvme(crc, data, size);
}

static void check_against_data(enum castagnoli_algorithm algorithm)
{
    enum { SIZE = 300 };
    const struct oracle *oracle = &oracles[algorithm];
    const struct castagnoli_crc *crc = castagnoli_crc_get(algorithm, 0);
    uint8_t data[SIZE];
    const uint8_t zeros[SIZE] = {0};
    fill_random(data, SIZE);
    const uint64_t whole = oracle_crc(oracle, 0, data, SIZE);
    expect_crc(oracle_crc(oracle, 0, (const uint8_t *)"123456789", 9), oracle->check, "check", 0,
               0);

    for (size_t cut = 0; cut <= SIZE; cut++) {
        const uint64_t head = oracle_crc(oracle, 0, data, cut);
        const uint64_t tail = oracle_crc(oracle, 0, data + cut, SIZE - cut);
        const uint64_t padded = oracle_crc(oracle, head, zeros, cut);
        expect_crc(by_own_function(algorithm, head, data + cut, SIZE - cut), whole, oracle->name,
                   cut, 0);
        expect_crc(castagnoli_crc_combine(crc, head, tail, SIZE - cut), whole, "combine", cut,
                   SIZE);
        expect_crc(castagnoli_crc_zeros(crc, head, cut), padded, "zeros", cut, 0);
        expect_crc(oracle_zeros(oracle, head, cut), padded, "the oracle", cut, 0);
    }
}

static void check_count(enum castagnoli_algorithm algorithm, uint64_t value, uint64_t count)
{
    const struct castagnoli_crc *crc = castagnoli_crc_get(algorithm, 0);
    const uint64_t expected = oracle_zeros(&oracles[algorithm], value, count);
    const uint64_t zeros = oracle_zeros(&oracles[algorithm], 0, count);
    expect_crc(castagnoli_crc_zeros(crc, value, count), expected, "zeros", value, count);
    expect_crc(castagnoli_crc_combine(crc, value, zeros, count), expected, "combine", value, count);
    if (algorithm != CASTAGNOLI_CRC32C)
        return;
    expect_crc(castagnoli_zeros((uint32_t)value, count), expected, "CRC-32C's zeros", value, count);
    expect_crc(castagnoli_combine((uint32_t)value, (uint32_t)zeros, count), expected,
               "CRC-32C's combine", value, count);
}

int main(void)
{
    uint64_t state = 1;
    for (enum castagnoli_algorithm algorithm = 0; algorithm <= CASTAGNOLI_CRC64NVME; algorithm++) {
        check_against_data(algorithm);
        for (int bit = 0; bit < 64; bit++) {
            const uint64_t value = next_random(&state) & oracle_mask(&oracles[algorithm]);
            const uint64_t power = UINT64_C(1) << bit;
            check_count(algorithm, value, power - 1);
            check_count(algorithm, value, power);
            check_count(algorithm, value, power + 1);
            check_count(algorithm, value, next_random(&state) >> bit);
        }
        check_count(algorithm, oracles[algorithm].check, UINT64_MAX);
    }
    return 0;
}
