/* Which ways suit a name, and what each does to it. */
#include "names/respell.h"

#include "base/memory.h"
#include "base/unicode.h"

#include <stdlib.h>

/* rclone shows a control character as its picture, from U+2400 on. Returns that character, or 0. */
static char pictured_control(const char *text)
{
    if (!text_starts_with(text, "\xe2\x90"))
        return '\0';
    const uint8_t last = (uint8_t)text[2];
    return (char)(last == 0xa1 ? 0x7f : last > 0x80 && last < 0xa0 ? last - 0x80 : 0);
}

/* BagIt's three escapes. Returns the byte that the text starts with one for, or 0. */
static char bagit_escape(const char *text)
{
    static const char *const escapes[][2] = {{"%25", "%"}, {"%0A", "\n"}, {"%0D", "\r"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (strncasecmp(text, escapes[i][0], strlen(escapes[i][0])) == 0)
            return escapes[i][1][0];
    }
    return '\0';
}

respelling respell_choices(const struct listed *entry)
{
    const char *name = entry->name;
    const respelling pictures = strchr(name, '\xe2') && strstr(name, "\xe2\x90") ? UNPICTURE : 0U;
    if (entry->spelling == SPELLING_EXACT)
        return entry->is_key ? pictures : 0;
    const bool has_blanks = text_trimmed_length(name) < strlen(name);
    const bool is_quoted = name[0] == '"' && text_ends_with(name + 1, "\"");
    return pictures | (has_blanks ? CUT_BLANKS : 0U) | (strchr(name, '\\') ? TURN_SLASHES : 0U) |
           (entry->spelling == SPELLING_MAYBE_MARKED ? DROP_MARKER : 0U) |
           (entry->spelling == SPELLING_MAYBE_QUOTED && is_quoted ? UNQUOTE : 0U) |
           (strchr(name, '%') ? DECODE : 0U) | (text_is_blank(name[0]) ? CUT_INDENT : 0U);
}

char *respell(const char *listed, respelling ways)
{
    listed += ways & (DROP_MARKER | UNQUOTE) ? 1 : 0;
    const char *end = listed + (ways & CUT_BLANKS ? text_trimmed_length(listed) : strlen(listed));
    end -= ways & UNQUOTE ? 1 : 0;
    listed += ways & CUT_INDENT ? text_leading_blanks(listed) : 0;
    char *name = xmalloc(strlen(listed) + 1);
    char *to = name;
    for (; listed < end; listed++, to++) {
        *to = *listed;
        if ((ways & TURN_SLASHES) && *listed == '\\')
            *to = '/';
        if ((ways & DECODE) && bagit_escape(listed)) {
            *to = bagit_escape(listed);
            listed += 2;
        } else if ((ways & UNPICTURE) && pictured_control(listed)) {
            *to = pictured_control(listed);
            listed += 2;
        }
    }
    *to = '\0';
    return name;
}

char *respell_fully(const struct listed *entry)
{
    char *respelt = respell(entry->name, respell_choices(entry));
    char *name = unicode_normalise(respelt, UNICODE_NFC);
    free(respelt);
    return name;
}
