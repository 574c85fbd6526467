/* Small steps for parsers of NUL-terminated bytes. None depends on the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define TEXT_BLANKS " \t"
#define TEXT_DIGITS "0123456789"
#define TEXT_HEX_DIGITS "0123456789abcdefABCDEF"
#define TEXT_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define TEXT_LETTERS_AND_DIGITS TEXT_LETTERS TEXT_DIGITS
#define TEXT_BASE64_DIGITS TEXT_LETTERS_AND_DIGITS "+/"

static inline bool text_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline size_t text_leading_blanks(const char *text)
{
    return text_is_blank(*text) ? strspn(text, TEXT_BLANKS) : 0;
}

/* The length without the blanks and line ends that trail it. */
static inline size_t text_trimmed_length(const char *text)
{
    size_t length = strlen(text);
    while (length > 0 && strchr(TEXT_BLANKS "\r\n", text[length - 1]))
        length--;
    return length;
}

static inline bool text_equals(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool text_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && text_equals(text + length - strlen(suffix), suffix);
}

/* What clients print for a field that an object doesn't have. */
static inline bool text_is_none(const char *text, size_t length)
{
    static const char *const words[] = {"None", "null", "UNSUPPORTED", "ERROR"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (length == strlen(words[i]) && strncasecmp(text, words[i], length) == 0)
            return true;
    }
    return false;
}

static inline bool text_is_made_of(const char *text, const char *alphabet)
{
    return text[strspn(text, alphabet)] == '\0';
}

#endif
