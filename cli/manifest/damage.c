/*
 * Entries that are damaged, and so fail by name. `WORD (name) = ...` is always an entry. So is a
 * line whose first word is like a value, and has two spaces, ` *` or a tab after it. signs.c has
 * the rest.
 */
#include "base/text.h"
#include "manifest/formats.h"

#include <fnmatch.h>

/* ---- A last line that is only the start of an entry */

static bool is_start_of_tagged(const char *text, const struct algorithm *algorithm)
{
    if (!text_starts_with(text, algorithm->tag))
        return text_starts_with(algorithm->tag, text);
    const char *rest = text + strlen(algorithm->tag);
    rest += *rest == ' ';
    return *rest == '\0' || *rest == '(';
}

/* Any short word could start a base64 value, so it counts only in a list that has them. */
static bool is_start_of_value(const struct text_list *list, const char *text, size_t length)
{
    enum { CRC_BASE64_DIGITS = 6 };
    const size_t base64_digits = strspn(text, TEXT_BASE64_DIGITS);
    if (strspn(text, TEXT_HEX_DIGITS) == length)
        return length / 2 <= DIGEST_MAX_BYTES;
    if (base64_digits == length)
        return list->kinds[ENCODING_BASE64] != 0 && length <= CRC_BASE64_DIGITS;
    return text[0] == '"' ? strspn(text + 1, TEXT_HEX_DIGITS "-\"") == length - 1
                          : base64_digits >= CRC_BASE64_DIGITS && text[base64_digits] == '=' &&
                                text_is_made_of(text + base64_digits, "=-0123456789");
}

static bool is_start_of_sum(const struct text_list *list, const char *text)
{
    text += text_leading_blanks(text);
    if (*text == '\0')
        return false;
    const bool is_escaped = *text == '\\';
    text += is_escaped;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (is_start_of_tagged(text, algorithms[i]))
            return true;
        if (text_starts_with(text, algorithms[i]->prefix))
            text += strlen(algorithms[i]->prefix);
    }
    const size_t length = strcspn(text, TEXT_BLANKS);
    if (text[length] == '\0')
        return is_start_of_value(list, text, length);

    /* After a whole value, the cut came before the name, or inside an escape. */
    const char *rest = text + length + 1;
    return (rest[0] == '\0' || (strchr(" *", rest[0]) && rest[1] == '\0') ||
            (is_escaped && text_ends_with(rest, "\\"))) &&
           guess_value(text, length, list->reader->clues, &(struct digest){0});
}

/* ---- Damage that ends the list, as what follows it can't be trusted */

static bool has_entry_after_cr(const struct text_list *list, char *text)
{
    bool is_found = false;
    for (char *cr = strchr(text, '\r'); cr && !is_found;) {
        const char *piece = cr + 1;
        cr = strchr(piece, '\r');
        if (cr)
            *cr = '\0';
        is_found = sums_is_line(list, piece);
        if (cr)
            *cr = '\r';
    }
    return is_found;
}

static const char *damage_in(const struct text_list *list, char *text)
{
    const struct reader *reader = list->reader;
    if (strstr(text, UTF8_MARK))
        return "two lists were joined in the middle of a line";
    if (has_entry_after_cr(list, text))
        return "the list mixes lines that end in LF with lines that end in CR alone";
    if (!reader->line.is_terminated && strchr(text, '\n'))
        return NOT_ZERO_TEXT;
    if (stamps_run_on(text))
        return "a stamp runs on into the line after it";
    if (!reader->line.is_terminated && reader->lines.form == FORM_UTF16 && (uint8_t)text[0] >= 0x80)
        return "the list starts as UTF-16, and ends as something else";
    return NULL;
}

/* In an SFV the name comes first, so anything could be the start of an entry. */
static bool is_cut_short(const struct text_list *list, const char *text)
{
    const struct reader *reader = list->reader;
    const bool is_comment = text[0] == '#' || text[0] == ';';
    return !reader->line.is_terminated &&
           (stamps_is_start(text, list->stamp.line > 0) || is_start_of_sum(list, text) ||
            gcloud_is_start_of_heading(text) ||
            (reader->format == FORMAT_NAME_FIRST && !is_comment &&
             !text_is_made_of(text, TEXT_BLANKS "\x1a")));
}

bool damage_check(struct text_list *list, char *text)
{
    const char *damage = damage_in(list, text);
    if (damage)
        reader_fail(list->reader, damage);
    else if (is_cut_short(list, text))
        reader_fail_as_cut(list->reader, "the last line is cut short; the list looks truncated");
    return !reader_is_open(list->reader);
}

/* ---- Entries that can't be verified */

static size_t count_of(const char *text, size_t length, const char *bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += strchr(bytes, text[i]) != NULL;
    return count;
}

/* As in 2026-12-29, 05:58:51 and 29Dec2026. */
static bool is_like_a_date(const char *text, size_t length)
{
    return (count_of(text, length, "-./:") == 2 &&
            count_of(text, length, TEXT_DIGITS) == length - 2) ||
           (count_of(text, length, "DF") == 1 && count_of(text, length, "ecb") == 2 &&
            count_of(text, length, TEXT_DIGITS) == length - 3);
}

/* Hex with at most two other characters, or base64 with its padding, even if it is cut in two. */
bool damage_is_like_a_value(const char *text, size_t length)
{
    enum { SHORTEST_HEX = 7, SHORTEST_BASE64 = 5 };
    if (text_starts_with(text, algorithm_xxh3.prefix) || text_is_none(text, length))
        return true;
    if (is_like_a_date(text, length))
        return false;
    const size_t others = length - count_of(text, length, TEXT_HEX_DIGITS);
    const size_t unpadded = strcspn(text, "= ");
    return others == 0 || (length >= SHORTEST_HEX && others <= 1 + (length > SHORTEST_HEX + 1)) ||
           (unpadded >= SHORTEST_BASE64 && text[unpadded] == '=');
}

static bool is_range(const struct shape *shape)
{
    const char *colon = memchr(shape->value, ':', shape->value_length);
    return colon && fnmatch(":[0-9]*+[0-9]*/[0-9]*", colon, 0) == 0 &&
           strspn(colon, TEXT_DIGITS ":+/") == (size_t)(shape->value + shape->value_length - colon);
}

bool damage_is_range_line(const char *text)
{
    struct shape shape;
    return (shape_as_tagged(text, true, &shape) || shape_as_untagged(text, true, &shape)) &&
           is_range(&shape);
}

static bool has_unknown_tag(const struct shape *shape)
{
    return shape->is_tagged && !algorithm_named(shape->word, shape->word_length);
}

static bool has_value(const struct shape *shape)
{
    struct shape tail = *shape;
    return damage_is_like_a_value(shape->value, shape->value_length) || is_range(shape) ||
           (shape_find_value(&tail) && damage_is_like_a_value(tail.value, tail.value_length));
}

static const char *why_unverifiable(const struct shape *shape)
{
    if (text_is_none(shape->value, shape->value_length))
        return NO_CHECKSUM_TEXT;
    if (has_unknown_tag(shape))
        return "its checksum is of a kind that crc32c does not compute; to check the others alone, "
               "leave out the lines with its tag, as with grep -v";
    if (is_range(shape))
        return "its line is the sum of a range; verify that with --range and --expect, or join the "
               "ranges with --combine";
    return DAMAGED_TEXT;
}

static bool read_damaged_sum(struct text_list *list, char *text)
{
    struct shape shape;
    if (!shape_as_tagged(text, !list->reader->settings->zero, &shape) &&
        !shape_as_untagged(text, !list->reader->settings->zero, &shape))
        return false;
    if (!shape.is_tagged && !(shape.is_well_apart && has_value(&shape)))
        return false;
    if (!shape.is_tagged && shape.name_length > 1 && strchr(" *", shape.name[0])) {
        shape.name++;
        shape.name_length--;
    }
    const char *why = why_unverifiable(&shape);
    char *name = shape_cut_name(text, &shape);
    if (shape.is_escaped)
        (void)name_unescape(name);
    struct listed entry = damaged_entry(list->reader, name, why);
    entry.is_of_unknown_kind = has_unknown_tag(&shape);
    if (text_is_none(shape.value, shape.value_length))
        entry.if_absent = ABSENT_IS_MISSING;
    give_entry(list->reader, &entry);
    return true;
}

/* The furthest column, up to `most`, at which a name could start after a value; or 0. */
static size_t find_column(const struct text_list *list, size_t most)
{
    const size_t gap = list->sums.separators == SEPARATORS_ONE ? 1 : 2;
    size_t column = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        for (enum encoding each = ENCODING_HEX; each <= ENCODING_BASE64; each++) {
            const size_t width = digest_width(algorithms[i]->size, each) + gap;
            /* Every value of a list of rclone's may be blank, and then nothing shows its kind. */
            const bool may_be_kind = (list->kinds[each] & algorithm_bit(algorithms[i])) ||
                                     (each == ENCODING_HEX && algorithms[i]->is_in_coreutils);
            column = may_be_kind && width <= most ? MAX(width, column) : column;
        }
    }
    return column;
}

/* rclone writes so for an object that has no checksum. A title may be indented further. */
bool damage_read_blank_value(struct text_list *list, char *text)
{
    const size_t blanks = text[0] == ' ' ? strspn(text, " ") : 0;
    const size_t column = blanks > 0 ? find_column(list, blanks) : 0;
    if (column == 0 || text[blanks] == '\0' || list->gcloud.kind == GCLOUD_LISTING ||
        list->reader->format == FORMAT_NAME_FIRST || sums_is_sure(list, text, &(struct digest){0}))
        return false;
    struct listed entry = entry_of(list->reader, text + column, &(struct object){0});
    entry.line = list->reader->line.number;
    if (blanks > column)
        return text_list_give_if_file(list, &entry);
    give_entry(list->reader, &entry);
    return true;
}

bool damage_read(struct text_list *list, char *text)
{
    struct reader *reader = list->reader;
    /* A list that is wholly of another kind gets one message, not one for each line. */
    if (reader->format == FORMAT_FOREIGN && reader->entry_count == 0)
        return false;
    /* It was read, but has proved to be a title, or in a layout of its own. */
    if (sums_is_line(list, text))
        return false;
    if (foreign_is_part_of_record(text)) {
        reader_fail(reader,
                    "a JSON or YAML listing follows the sum lines; give JSON a file of its own");
        return true;
    }
    list->gcloud.has_passed_object |= text[0] == '\t' && !text_is_made_of(text, TEXT_BLANKS);
    return name_first_read_damaged(list, text) || read_damaged_sum(list, text);
}
