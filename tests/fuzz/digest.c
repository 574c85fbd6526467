/* Digests: what is printed reads back, and what is read prints the same. */
#include "base/macros.h"
#include "digest/guess.h"
#include "fuzz.h"

#include <ctype.h>

static void check_printing(const struct digest *digest)
{
    for (enum encoding encoding = ENCODING_HEX; encoding <= ENCODING_BASE64; encoding++) {
        const struct digest_text printed = digest_format(digest, encoding);
        struct digest read;
        REQUIRE(guess_known_value(printed.text, strlen(printed.text), digest->algorithm, &read));
        REQUIRE(digest_equals(&read, digest));
    }
}

static int as_printed(char digit, enum encoding encoding)
{
    if (encoding == ENCODING_HEX)
        return tolower(digit);
    return digit == '-' ? '+' : digit == '_' ? '/' : digit;
}

static void check_reading(const char *text, const struct algorithm *algorithm)
{
    struct digest digest;
    if (digest_parse(text, strlen(text), algorithm, &digest)) {
        char printed[2 * DIGEST_MAX_BYTES];
        const size_t length =
            bytes_to_text(digest.bytes, algorithm->size, digest.encoding, printed);
        for (size_t i = 0; i < length; i++)
            REQUIRE(printed[i] == as_printed(text[i], digest.encoding));
        REQUIRE(text[length] == (digest.parts > 0 ? '-' : '\0'));
    }
    struct digests values;
    const struct clues clues = {.chosen = algorithm_bit(algorithm)};
    const size_t count = guess_values(text, strlen(text), clues, &values) ? values.count : 0;
    for (size_t i = 0; i < count; i++)
        check_printing(&values.items[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size);
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        struct digest digest = {.algorithm = algorithms[i]};
        memcpy(digest.bytes, data, MIN(size, sizeof digest.bytes));
        digest.parts = algorithms[i]->parts != PARTS_NONE ? (uint32_t)size % DIGEST_MAX_PARTS : 0;
        check_printing(&digest);
        check_reading(text, algorithms[i]);
    }
    free(text);
    return 0;
}
