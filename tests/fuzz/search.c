/* --expect-from's search: it finds only values that the text has, and a name only where that is. */
#include "manifest/search.h"
#include "fuzz.h"

static void check_finding(const char *text, const struct finding *finding)
{
    REQUIRE(!finding->is_alternative[0]);
    for (size_t i = 0; i < finding->values.count; i++)
        REQUIRE(strcasestr(text, digest_format(&finding->values.items[i], ENCODING_HEX).text));
}

/*
 * The input is a name, a line feed, and the text. An `@` stands for 16 digits, as values are long.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    char *name = calloc(size + 1, sizeof digits);
    REQUIRE(name);
    for (size_t i = 0, length = 0; i < size; i++) {
        const size_t count = data[i] == '@' ? strlen(digits) : 1;
        memcpy(name + length, data[i] == '@' ? (const uint8_t *)digits : data + i, count);
        length += count;
    }
    char *text = name + strcspn(name, "\n");
    *text++ = '\0';

    struct search search = {0};
    struct finding finding;
    search_load(&search, text);
    if (search_beside(&search, name, (struct clues){0}, &finding)) {
        REQUIRE(strstr(text, name) && (finding.failure || finding.values.count > 0));
        check_finding(text, &finding);
    }
    if (search_alone(&search, (struct clues){0}, &finding))
        check_finding(text, &finding);
    search_free(&search);
    free(name);
    return 0;
}
