/* Only the normal forms need the library, and only for text beyond ASCII. */
#include "base/unicode.h"

#include "base/library.h"
#include "base/memory.h"

#include <stdint.h>

bool text_is_ascii(const char *text)
{
    while (*text && (uint8_t)*text < 0x80)
        text++;
    return *text == '\0';
}

/* RFC 3629 narrows the second byte, to rule out long forms, surrogates and all past U+10FFFF. */
bool text_is_utf8(const char *text)
{
    for (const uint8_t *next = (const uint8_t *)text; *next;) {
        const uint8_t first = *next++;
        if (first < 0x80)
            continue;
        const uint8_t least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
        const uint8_t most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
        if (first < 0xc2 || first > 0xf4 || *next < least || *next > most)
            return false;
        for (int rest = 1 + (first >= 0xe0) + (first >= 0xf0); rest > 0; rest--) {
            if ((*next++ & 0xc0) != 0x80)
                return false;
        }
    }
    return true;
}

#ifdef UNICODE_FILE

#include <utf8proc.h>

#define EACH_FUNCTION(X) X(utf8proc_map)
LIBRARY_DEFINE(utf8proc, EACH_FUNCTION, .file = UNICODE_FILE);

const char *unicode_load(void)
{
    return library_load(&utf8proc.library);
}

char *unicode_normalise(const char *text, enum unicode_form form)
{
    static const utf8proc_option_t options[] = {[UNICODE_NFC] = UTF8PROC_COMPOSE,
                                                [UNICODE_NFD] = UTF8PROC_DECOMPOSE,
                                                [UNICODE_CASELESS] =
                                                    UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD};
    if (text_is_ascii(text) || !text_is_utf8(text) || unicode_load())
        return xstrdup(text);
    uint8_t *result = NULL;
    utf8proc.utf8proc_map((const uint8_t *)text, 0, &result, options[form] | UTF8PROC_NULLTERM);
    return require_memory(result);
}

#else

const char *unicode_load(void)
{
    return "this crc32c was built without Unicode's normal forms, which need utf8proc";
}

char *unicode_normalise(const char *text, enum unicode_form form)
{
    (void)form;
    return xstrdup(text);
}

#endif
