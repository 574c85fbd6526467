/* The parser of counts and sizes. */
#include "base/size.h"

#include <string.h>
#include <strings.h>

static const char *scan_digits(const char *text, uint64_t *number)
{
    const char *next = text;
    for (*number = 0; *next >= '0' && *next <= '9'; next++) {
        const uint64_t digit = (uint64_t)(*next - '0');
        if (*number > (UINT64_MAX - digit) / 10)
            return NULL;
        *number = *number * 10 + digit;
    }
    return next > text ? next : NULL;
}

const char *size_scan(const char *text, enum size_units units, uint64_t *size)
{
    static const char letters[] = "KkMmGgTt";
    text = scan_digits(text, size);
    const char *letter = text && *text && units != UNITS_NONE ? strchr(letters, *text) : NULL;
    if (!letter)
        return text;

    const size_t shift = 10 * (1 + (size_t)(letter - letters) / 2);
    if (*size > UINT64_MAX >> shift)
        return NULL;
    *size <<= shift;
    text++;
    if (*text == 'i' || *text == 'I')
        return strncasecmp(text + 1, "B", 1) == 0 ? text + 2 : NULL;
    return units == UNITS_LIKE_AWS_CLI && strncasecmp(text, "B", 1) == 0 ? text + 1 : text;
}

bool size_parse(const char *text, enum size_units units, uint64_t *size)
{
    const char *rest = size_scan(text, units, size);
    return rest && *rest == '\0';
}
