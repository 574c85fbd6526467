/* Derives every constant of the library from the polynomials, and prints constants.c. */
#include "../castagnoli.h"
#include "../constants.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const struct crc {
    const char *name;
    struct modulus modulus;
    size_t sparse[SPARSE_TERMS]; /* the exponents of a multiple, highest first, without its 1 */
} crcs[] = {
    {"crc32c", {0x82f63b78, 32}, {5275, 4508, 2751}},
    {"crc32", {0xedb88320, 32}, {3006, 2866, 2215}},
    /* Its multiples of four terms are too long to be of use. */
    {"crc64nvme", {0x9a6c9329ac4bc9b5, 64}, {0}},
};

static uint64_t x_to_the(struct modulus p, size_t exponent)
{
    uint64_t power = UINT64_C(1) << (p.width - 1);
    while (exponent-- > 0)
        power = polynomial_times_x(p, power);
    return power;
}

static uint64_t multiplier(size_t bytes)
{
    return x_to_the(crcs[CASTAGNOLI_CRC32C].modulus, 8 * bytes - 33);
}

static void print_item(size_t index, uint64_t value, unsigned width)
{
    printf("%s0x%0*" PRIx64 ",", index % (256 / width) == 0 ? "\n    " : " ", (int)width / 4,
           value);
}

static void print_slices(const struct crc *crc)
{
    const struct modulus p = crc->modulus;
    printf("\nstatic const uint%u_t slices_%s[SLICE_BYTES][256] = {", p.width, crc->name);
    for (size_t zeros = 0; zeros < SLICE_BYTES; zeros++) {
        printf("{");
        for (uint32_t byte = 0; byte < 256; byte++)
            print_item(byte, polynomial_multiply(p, byte, x_to_the(p, 8 * (zeros + 1))), p.width);
        printf("\n},");
    }
    printf("};\n");
}

/* Folding takes every polynomial to have degree 64; see fold.h. */
static void print_fold_constants(const struct crc *crc)
{
    const struct modulus p = {crc->modulus.terms, 64};
    printf("    .powers = {");
    for (size_t i = 0; i < FOLD_POWERS; i++)
        print_item(i, x_to_the(p, 64 * (FOLD_POWERS - i) - 1), 64);

    /* Long division: the quotient gains a term each time that a power of x overflows. */
    uint64_t quotient = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        quotient |= (x_to_the(p, 63 + bit) & 1) << bit;
    printf("\n    },\n    .barrett = {0x%016" PRIx64 ", 0x%016" PRIx64 "},\n", quotient,
           p.terms << 1);
    printf("    .constant_term = %s,\n", p.terms >> 63 ? "UINT64_MAX" : "0");
}

static bool print_sparse_gaps(const struct crc *crc)
{
    const size_t *exponents = crc->sparse;
    if (exponents[0] == 0)
        return true;
    printf("    .sparse_gaps = {%zu, %zu, %zu},\n", exponents[0] - exponents[1],
           exponents[0] - exponents[2], exponents[0]);
    uint64_t sum = x_to_the(crc->modulus, 0);
    for (size_t i = 0; i < SPARSE_TERMS; i++)
        sum ^= x_to_the(crc->modulus, exponents[i]);
    return sum == 0 && exponents[0] <= SPARSE_MOST_DEGREE;
}

/* Fails if its sparse multiple is none. */
static bool print_descriptor(const struct crc *crc)
{
    const struct modulus p = crc->modulus;
    print_slices(crc);
    printf("\nconst struct descriptor castagnoli_descriptor_%s = {\n", crc->name);
    print_fold_constants(crc);
    printf("    .ones = UINT%u_MAX,\n    .modulus = {0x%" PRIx64 ", %u},\n", p.width, p.terms,
           p.width);
    printf("    .byte_shifts = {");
    uint64_t power = x_to_the(p, 8);
    for (size_t bit = 0; bit < 64; bit++) {
        print_item(bit, power, p.width);
        power = polynomial_multiply(p, power, power);
    }
    printf("\n    },\n");
    const bool is_right = print_sparse_gaps(crc);
    printf("    .slices_%u = slices_%s,\n};\n", p.width, crc->name);
    return is_right;
}

static void print_tier_multiplier(size_t bytes)
{
    const uint64_t value = multiplier(bytes);
    printf("    {0x%08" PRIx64 ", /* x^%zu */ {", value, 8 * bytes - 33);
    for (uint64_t nibble = 0; nibble < 16; nibble++) {
        uint64_t product = 0;
        for (uint64_t bit = 1; bit < 16; bit <<= 1)
            product ^= value * (nibble & bit);
        printf("%s0x%09" PRIx64 ",", nibble % 4 == 0 ? "\n        " : " ", product);
    }
    printf("\n    }},\n");
}

static void print_tier(const char *name, size_t lane_bytes)
{
    printf("\nconst struct tier_multipliers castagnoli_tier_%s = {\n", name);
    print_tier_multiplier(2 * lane_bytes);
    print_tier_multiplier(lane_bytes);
    printf("};\n");
}

static void print_mix(const char *name, size_t vector_step, size_t chains, size_t words,
                      size_t most_iterations)
{
    printf("\nconst uint32_t castagnoli_multipliers_%s[%zu][%zu] = {", name, most_iterations,
           chains);
    for (size_t iterations = 1; iterations <= most_iterations; iterations++) {
        const size_t lane_bytes = iterations * words * 8;
        const size_t stripe_bytes = chains * lane_bytes + iterations * vector_step;
        printf("%s{", (iterations - 1) % (chains < 4 ? 2 : 1) == 0 ? "\n    " : " ");
        for (size_t lane = 1; lane <= chains; lane++)
            printf("%s0x%08" PRIx64, lane > 1 ? ", " : "",
                   multiplier(stripe_bytes - lane * lane_bytes));
        printf("},");
    }
    printf("\n};\n");
}

int main(void)
{
    printf("/* Generated by gen/generate.c. Run `make generate` instead of editing it. */\n"
           "/* clang-format off */\n"
           "#include \"constants.h\"\n");
    bool is_right = true;
    for (size_t i = 0; i < sizeof crcs / sizeof *crcs; i++)
        is_right &= print_descriptor(&crcs[i]);
    print_tier("high", CASTAGNOLI_CHUNK_HIGH);
    print_tier("middle", CASTAGNOLI_CHUNK_MIDDLE);
    print_tier("low", CASTAGNOLI_CHUNK_LOW);
#define PRINT_MIX(name)                                                                            \
    print_mix(#name, (size_t)name##_VECTORS *name##_WIDTH, name##_CHAINS, name##_WORDS,            \
              name##_ITERATIONS);
    EACH_MIX(PRINT_MIX)
    return is_right && !ferror(stdout) && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
