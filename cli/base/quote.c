/* Shell quoting as coreutils does it, and the escapes of sum lines. */
#include "base/quote.h"

#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

struct character {
    size_t size;
    bool is_printable;
};

static struct character next_character(const char *text)
{
    mbstate_t state = {0};
    wchar_t wide;
    const size_t available = strnlen(text, (size_t)MB_CUR_MAX);
    const size_t size = mbrtowc(&wide, text, available, &state);
    if (size == 0 || size > available)
        return (struct character){1, false};
    return (struct character){size, iswprint((wint_t)wide) != 0};
}

static bool is_all_printable(const char *text)
{
    while (*text) {
        const struct character character = next_character(text);
        if (!character.is_printable)
            return false;
        text += character.size;
    }
    return true;
}

static bool can_stand_bare(const char *name)
{
    return name[0] != '\0' && name[0] != '#' && name[0] != '~' && !text_equals(name, "{") &&
           !text_equals(name, "}") && !strpbrk(name, " !\"$&'()*:;<=>?[\\^`|") &&
           is_all_printable(name);
}

static bool suits_double_quotes(const char *name)
{
    return strchr(name, '\'') && !strpbrk(name, "!\"$&()*;<=>?[\\^`{|}") &&
           !strpbrk(name + 1, "#~") && is_all_printable(name);
}

static void write_unprintable(struct output *output, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] >= '\a' && bytes[i] <= '\r')
            output_format(output, "\\%c", "abtnvfr"[bytes[i] - '\a']);
        else
            output_format(output, "\\%03o", (unsigned)(uint8_t)bytes[i]);
    }
}

static void write_single_quoted(struct output *output, const char *text)
{
    bool in_dollar_quotes = false;
    output_text(output, "'");
    while (*text) {
        const struct character character = next_character(text);
        if (*text == '\'') {
            output_text(output, "'\\''");
        } else if (character.is_printable) {
            output_text(output, in_dollar_quotes ? "''" : "");
            output_bytes(output, text, character.size);
        } else {
            output_text(output, in_dollar_quotes ? "" : "'$'");
            write_unprintable(output, text, character.size);
        }
        in_dollar_quotes = !character.is_printable;
        text += character.size;
    }
    output_text(output, "'");
}

void quote_always(struct output *output, const char *text)
{
    if (suits_double_quotes(text)) {
        output_text(output, "\"");
        output_text(output, text);
        output_text(output, "\"");
    } else {
        write_single_quoted(output, text);
    }
}

void quote_for_shell(struct output *output, const char *name)
{
    if (can_stand_bare(name))
        output_text(output, name);
    else
        quote_always(output, name);
}

/* Each of these bytes is written as a backslash and the letter below it. */
static const char escaped_bytes[] = "\\\n\r";
static const char escape_letters[] = "\\nr";

bool quote_needs_escapes(const char *name)
{
    return strpbrk(name, escaped_bytes) != NULL;
}

void quote_with_escapes(struct output *output, const char *name)
{
    for (const char *special; (special = strpbrk(name, escaped_bytes)); name = special + 1) {
        output_bytes(output, name, (size_t)(special - name));
        output_format(output, "\\%c",
                      escape_letters[strchr(escaped_bytes, *special) - escaped_bytes]);
    }
    output_text(output, name);
}

bool quote_remove_escapes(char *name)
{
    for (const char *escape = name; (escape = strchr(escape, '\\')); escape += 2) {
        if (escape[1] == '\0' || !strchr(escape_letters, escape[1]))
            return false;
    }
    char *to = name;
    for (const char *from = name; *from; from++, to++) {
        if (*from == '\\')
            *to = escaped_bytes[strchr(escape_letters, *++from) - escape_letters];
        else
            *to = *from;
    }
    *to = '\0';
    return true;
}
