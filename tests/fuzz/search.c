/* --expect-from's searches: they find only values that the text has, and only for a name in it. */
#include "manifest/search.h"
#include "base/unicode.h"
#include "fuzz.h"
#include "manifest/json_search.h"

static void check_mentions(const char *text, const struct mentions *mentions)
{
    for (size_t i = 0; i < mentions->count; i++) {
        for (const struct passage_value *each = mentions->items[i].passage->values; each;
             each = each->next)
            REQUIRE(each->digest.encoding != ENCODING_HEX ||
                    strcasestr(text, digest_format(&each->digest, ENCODING_HEX).text));
    }
}

/* JSON's escapes, and Unicode's other forms, spell a name or a value in other bytes. */
static void check_searches(const char *name, const char *text)
{
    struct passages passages = {0};
    struct search search = {.passages = &passages};
    struct json_search json = {.passages = &passages};
    struct mentions mentions = {0};
    search_load(&search, text);
    search_find(&search, name, &mentions);
    if (strstr(text, "<wbr>"))
        mentions.count = 0;
    if ((mentions.count > 0 || (search_is_nearest(&search, name) && !strchr(text, '<'))) &&
        text_is_ascii(text) && text_is_ascii(name))
        REQUIRE(strchr(name, ' ') || strstr(text, name));
    if (!json_search_load(&json, text))
        json_search_find(&json, name, &mentions);
    if (!strchr(text, '\\'))
        check_mentions(text, &mentions);
    free(mentions.items);
    json_search_free(&json);
    search_free(&search);
    arena_free(&passages.arena);
}

/* The input is a name, a line feed, and the text. `@` stands for 16 digits, as values are long. */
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
    check_searches(name, text);
    free(name);
    return 0;
}
