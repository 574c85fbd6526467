/* Sizes: the parser agrees with one made of strtoull() and a table. */
#include "base/size.h"
#include "base/macros.h"
#include "fuzz.h"

#include <errno.h>
#include <strings.h>

static bool parse_simply(const char *text, enum size_units units, uint64_t *size)
{
    static const char *const suffixes[][3] = {
        {"K", "KiB", "KB"}, {"M", "MiB", "MB"}, {"G", "GiB", "GB"}, {"T", "TiB", "TB"}};
    static const size_t spellings[] = {
        [UNITS_NONE] = 0, [UNITS_BINARY] = 2, [UNITS_LIKE_AWS_CLI] = 3};
    char *suffix;
    errno = 0;
    *size = strtoull(text, &suffix, 10);
    if (text[0] < '0' || text[0] > '9' || errno != 0)
        return false;
    for (size_t power = 0; power < COUNT_OF(suffixes); power++) {
        for (size_t i = 0; i < spellings[units]; i++) {
            if (strcasecmp(suffix, suffixes[power][i]) == 0)
                return !__builtin_mul_overflow(*size, (uint64_t)KIB << 10 * power, size);
        }
    }
    return *suffix == '\0';
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size);
    for (enum size_units units = UNITS_NONE; units <= UNITS_LIKE_AWS_CLI; units++) {
        uint64_t actual = 0;
        uint64_t expected = 0;
        const bool is_valid = size_parse(text, units, &actual);
        REQUIRE(is_valid == parse_simply(text, units, &expected));
        REQUIRE(!is_valid || actual == expected);
    }
    free(text);
    return 0;
}
