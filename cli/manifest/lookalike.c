/*
 * What may be a checksum, whole or with one digit wrong, in a line that is no entry.
 *
 * A long value looks like nothing else. But a CRC is only 8 digits, and prose has such runs too:
 * 20261229, 29Dec2026, "feedback", "Format=text". So a run must be as wide as the list's own
 * values, be in one letter case, and have both letters and digits, or else stand where a value does.
 */
#include "manifest/formats.h"

#include <ctype.h>

#define BASE64_DIGITS TEXT_BASE64_DIGITS "-_"
#define LOWER_HEX "abcdef"
#define UPPER_HEX "ABCDEF"

/*
 * SHORTEST_HEX is the width of a CRC that has lost a digit. Words are no longer than
 * LONGER_THAN_WORDS.
 */
enum { SHORTEST_HEX = 7, LONGER_THAN_WORDS = 20 };

bool lookalike_precedes_name(const char *text)
{
    return text[0] == ' ' && (text[1] == ' ' || text[1] == '*');
}

/* Whether some value of the list is from `least` to `most` characters wide. */
static bool has_width(const struct text_list *list, enum encoding encoding, size_t least,
                      size_t most)
{
    algorithm_set rest = list->kinds[encoding];
    for (const struct algorithm *each; (each = algorithm_take(&rest));) {
        const size_t width = digest_width(each->size, encoding);
        if (width >= least && width <= most)
            return true;
    }
    return false;
}

static bool has_mixed_case(struct span span)
{
    return span_count(span, LOWER_HEX) > 0 && span_count(span, UPPER_HEX) > 0;
}

static bool has_hex_letter(struct span span)
{
    return span_count(span, LOWER_HEX UPPER_HEX) > 0;
}

/* ---- The field in which an entry has its value */

static bool is_nearly_hex(const struct text_list *list, struct span field)
{
    const size_t digits = span_count(field, TEXT_HEX_DIGITS);
    if (field.length < SHORTEST_HEX || digits + 1 < field.length || has_mixed_case(field))
        return false;
    const bool is_word_or_number = !has_hex_letter(field) || span_count(field, TEXT_DIGITS) == 0;
    return !is_word_or_number || has_width(list, ENCODING_HEX, field.length - 1, field.length + 1);
}

/*
 * Any word is valid base64, so more evidence is needed: either padding, or a length that no word
 * has, in a list with other base64 values.
 */
static bool is_nearly_base64(const struct text_list *list, struct span field)
{
    enum { FEWEST_BEFORE_PADDING = 5 };
    const char *padding = memchr(field.text, '=', field.length);
    if (span_count(field, BASE64_DIGITS "=") + 1 < field.length)
        return false;
    return padding ? padding - field.text >= FEWEST_BEFORE_PADDING
                   : field.length > LONGER_THAN_WORDS && list->kinds[ENCODING_BASE64] != 0;
}

bool lookalike_is_field(const struct text_list *list, struct span field)
{
    span_skip_prefix(&field, algorithm_xxh3.prefix);
    return is_nearly_hex(list, span_trim(field, "\"")) || is_nearly_base64(list, field);
}

bool lookalike_is_no_prose(struct span field)
{
    return field.length > LONGER_THAN_WORDS ||
           (has_hex_letter(field) && span_count(field, TEXT_DIGITS "=") > 0 &&
            span_count(field, " ") == 0);
}

size_t lookalike_leading_width(const struct text_list *list, const char *text)
{
    size_t widest = 0;
    for (enum encoding encoding = ENCODING_HEX; encoding <= ENCODING_BASE64; encoding++) {
        algorithm_set rest = list->kinds[encoding];
        for (const struct algorithm *each; (each = algorithm_take(&rest));) {
            const size_t width = digest_width(each->size, encoding);
            if (strnlen(text, width) == width &&
                lookalike_is_field(list, (struct span){text, width}))
                widest = MAX(widest, width);
        }
    }
    return widest;
}

bool lookalike_is_whole(struct span field)
{
    const bool is_hex = span_is_made_of(field, TEXT_HEX_DIGITS);
    return field.length > SHORTEST_HEX && field.length % (is_hex ? 2 : 4) == 0 &&
           span_is_made_of(field, BASE64_DIGITS "=");
}

/* ---- Anywhere in a line */

/* The next run of an encoding's digits at or after `from`. It is empty if there is none. */
static struct span next_run(const char *from, enum encoding encoding)
{
    const char *digits = encoding == ENCODING_HEX ? TEXT_HEX_DIGITS : BASE64_DIGITS;
    struct span run = {.text = from + strcspn(from, digits)};
    run.length = strspn(run.text, digits);
    run.length += encoding == ENCODING_BASE64 ? strspn(span_end(run), "=") : 0;
    return run;
}

static bool follows_word(const char *line, struct span run)
{
    return run.text > line && isalnum((uint8_t)run.text[-1]);
}

static bool is_whole_value(struct span run)
{
    return digest_decode(run.text, run.length, &(struct digest){0}) != 0;
}

/*
 * Whether a run stands where an entry has its value: before a name, with no word ahead of it, or at
 * the end of a line like `TAG (name) = `. A line from a web page may have no-break spaces, which
 * hide its layout, so there any place counts.
 */
static bool stands_as_value(const char *line, struct span run)
{
    if (strstr(line, NO_BREAK_SPACE))
        return true;
    if (lookalike_precedes_name(span_end(run)))
        return strcspn(line, TEXT_LETTERS) >= (size_t)(run.text - line);
    return text_is_made_of(span_end(run), TEXT_BLANKS "\"'`|") && strpbrk(line, "()") &&
           !follows_word(line, run);
}

static bool may_be_hex(const struct text_list *list, const char *line, struct span run)
{
    const int neighbours = follows_word(line, run) + (isalnum((uint8_t)*span_end(run)) != 0);
    const bool is_as_wide = has_width(list, ENCODING_HEX, run.length, run.length);
    if (run.length < SHORTEST_HEX || has_mixed_case(run) || neighbours == 2)
        return false;
    if (!has_hex_letter(run))
        return is_as_wide && stands_as_value(line, run);
    if (span_count(run, TEXT_DIGITS) == 0)
        return is_as_wide && neighbours == 0;
    /*
     * A run that is alone on its line may be what is left of a cut entry. But not if it is as long
     * as a whole value, since a key's fingerprint is often printed that way.
     */
    const bool is_cut =
        span_trim(span_of(line), TEXT_BLANKS "\\").length == run.length && !is_whole_value(run);
    return is_cut || has_width(list, ENCODING_HEX, run.length - 1, run.length + 1) ||
           lookalike_precedes_name(span_end(run));
}

static bool may_be_base64(const struct text_list *list, struct span run)
{
    const size_t padding = span_count(run, "=");
    if (padding > 0 && lookalike_precedes_name(span_end(run)) &&
        has_width(list, ENCODING_BASE64, 0, run.length))
        return true;
    return span_count(run, TEXT_LETTERS_AND_DIGITS) > 0 &&
           has_width(list, ENCODING_BASE64, run.length, run.length + 1) &&
           (run.length > LONGER_THAN_WORDS || padding > 1 ||
            (padding > 0 && !isalnum((uint8_t)*span_end(run))));
}

struct span lookalike_find(const struct text_list *list, const char *line)
{
    struct span run = {0};
    for (enum encoding encoding = ENCODING_HEX; encoding <= ENCODING_BASE64; encoding++) {
        for (run = next_run(line, encoding); run.length > 0;
             run = next_run(span_end(run), encoding)) {
            if (encoding == ENCODING_HEX ? may_be_hex(list, line, run) : may_be_base64(list, run))
                return run;
        }
    }
    return run;
}

/* ---- An entry that has run on from the line before it */

/* Whether the text up to `end` finishes with a tag that has something else stuck before it. */
static bool ends_in_stuck_tag(const char *text, const char *end)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const size_t length = strlen(algorithms[i]->tag);
        if ((size_t)(end - text) > length && text_starts_with(end - length, algorithms[i]->tag))
            return !strchr(TEXT_BLANKS "#\\", end[-(ptrdiff_t)length - 1]);
    }
    return false;
}

/*
 * An entry that was commented out on purpose is harmless, and is known by a whole value that stands
 * apart from the text before it. One that was joined on by a lost line end is stuck to that text.
 */
bool lookalike_is_in_comment(const struct text_list *list, const char *text)
{
    const char *bracket = strstr(text, ") = ") ? strstr(text, " (") : NULL;
    if (bracket && ends_in_stuck_tag(text, bracket))
        return true;
    for (struct span run = next_run(text, ENCODING_HEX); run.length > 0;
         run = next_run(span_end(run), ENCODING_HEX)) {
        const bool stands_apart =
            !follows_word(text, run) &&
            (is_whole_value(run) || (!has_hex_letter(run) && run.text > text + 1));
        if (lookalike_precedes_name(span_end(run)) && !stands_apart &&
            has_width(list, ENCODING_HEX, 0, run.length + 1))
            return true;
    }
    return false;
}

bool lookalike_is_in_name(const struct text_list *list, const struct listed *entry)
{
    const char *name = entry->name;
    const enum encoding encoding = entry->object.digest.encoding;
    if (entry->style == LINE_TAGGED)
        return strstr(name, ") = ") || strstr(name, ")= ");
    for (struct span run = next_run(name, encoding); run.length > 0;
         run = next_run(span_end(run), encoding)) {
        const char *after = span_end(run);
        const bool is_apart = list->reader->format == FORMAT_NAME_FIRST
                                  ? run.text > name && text_is_blank(run.text[-1]) && *after != '.'
                                  : lookalike_precedes_name(after) ||
                                        (entry->style == LINE_ONE_SPACE && text_is_blank(*after));
        if (is_apart && has_width(list, encoding, 0, run.length))
            return true;
    }
    return false;
}
