/* Lines, rows and items; and the lines that speak only for themselves. */
#include "manifest/layout.h"

#include "base/macros.h"
#include "manifest/formats.h"
#include "manifest/search.h"

#include <ctype.h>

struct span layout_signed_part(const char *text)
{
    const char *start = strstr(text, PGP_MESSAGE_MARK);
    const char *end = start ? strstr(start, PGP_SIGNATURE_MARK) : NULL;
    return end ? span_between(start, end) : span_of(text);
}

/* ---- What is not searched */

/*
 * With one space after the value, the rest may be a name, or else more columns or a sentence. And
 * a page or a script may close its tag or its quotes right after the last name of a list.
 */
static bool is_only_a_name(const struct shape *shape)
{
    const struct span name = span_trim(shape->name, TEXT_BLANKS);
    const char *digits_end = name.text + strspn(name.text, TEXT_DIGITS);
    if (name.length == 0 || span_count(name, "\t|") > 0 || strchr("\">", span_end(name)[-1]))
        return false;
    return shape->is_well_apart ||
           !(strchr("-=:,;()<", name.text[0]) || *digits_end == ' ' || span_end(name)[-1] == '.');
}

static bool is_entry(const char *line)
{
    struct shape shape;
    if (shape_as_tagged(line, true, &shape))
        return span_count(shape.value, TEXT_BLANKS) == 0;
    return shape_as_untagged(line, true, &shape) && passage_is_value(shape.value) &&
           is_only_a_name(&shape);
}

static bool is_searched(const char *line)
{
    /* That is how PGP escapes a line, and how Markdown starts an item. */
    line += text_starts_with(line, "- ") ? strlen("- ") : 0;
    line += text_leading_blanks(line);
    return line[0] == '#' || line[0] == ';' ? !search_holds_value(line) : !is_entry(line);
}

static void blank_lines(char *text)
{
    for (char *line = text; *line;) {
        const size_t length = strcspn(line, "\r\n");
        const char terminator = line[length];
        line[length] = '\0';
        if (!is_searched(lines_skip_marks(line)))
            memset(line, ' ', length);
        line[length] = terminator;
        line += length + (terminator != '\0');
    }
}

static void blank_html_comments(char *text)
{
    while ((text = strstr(text, "<!--"))) {
        const char *end = strstr(text, "-->");
        memset(text, ' ', end ? (size_t)(end - text) : strlen(text));
    }
}

/* ---- Where a line ends */

/* A page may let a browser wrap a long value. What is left of the text is filled with blanks. */
static void drop_word_breaks(char *text)
{
    char *to = text;
    for (; *text; text++) {
        if (text_starts_with(text, "<wbr>"))
            text += strlen("<wbr>") - 1;
        else
            *to++ = *text;
    }
    memset(to, ' ', (size_t)(text - to));
}

static bool is_tag(const char *at, const char *const *names)
{
    for (; *names; names++) {
        const size_t length = strlen(*names);
        if (strncasecmp(at + 1, *names, length) == 0 && !isalnum((uint8_t)at[1 + length]))
            return true;
    }
    return false;
}

void layout_cut_lines(char *text)
{
    static const char *const openers[] = {"tr", "li", NULL};
    static const char *const closers[] = {"/tr", "/li", "/table", "/ul", "/ol", NULL};
    static const char *const breaks[] = {"br", "p", "/p", NULL};
    for (char *mark = text; (mark = strstr(mark, UTF8_MARK));)
        memset(mark, ' ', strlen(UTF8_MARK));
    drop_word_breaks(text);
    blank_lines(text);
    blank_html_comments(text);
    bool is_in_row = false;
    for (char *at = text; (at = strpbrk(at, "<\r\n")); at++) {
        if (*at == '<' && (is_tag(at, openers) || is_tag(at, closers))) {
            is_in_row = at[1] != '/';
            *at = '\0';
        } else if (*at != '<') {
            *at = is_in_row || text_starts_with(at, "\r\n") ? ' ' : '\0';
        } else if (!is_in_row && is_tag(at, breaks)) {
            *at = '\0';
        }
    }
}
