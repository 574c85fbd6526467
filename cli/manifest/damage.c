/*
 * Lines that no format knows. Prose only draws a warning, but an entry is never passed over.
 *
 * `WORD (name) = ...` is always an entry. Any other line is one if it shows two of three signs:
 * something like a value; two spaces, ` *` or a tab after its first word; and the name of a file
 * after that.
 */
#include "base/text.h"
#include "manifest/formats.h"

#include <fnmatch.h>

/* ---- Lists of other kinds, and what to run instead */

#define YAML_HINT(name)                                                                            \
    "gcloud's YAML; run it with --format=json, or --format='value(crc32c_hash," name ")'"
#define TO_LINES "; turn it into lines of a sum, two spaces and a name, as the manual shows"

static const struct {
    const char *glob;
    const char *hint;
} foreign_lines[] = {
    {"%%%% HASHDEEP*", "a hashdeep list; check it with hashdeep -a -k"},
    {"crc32c_hash:*", YAML_HINT("name")},
    {"digest_format:*", YAML_HINT("url")}, /* from `gcloud storage hash` */
    {"<[?!a-zA-Z]*>*", "XML or HTML; for a bucket, use its client's JSON listing"},
    {"[12]*-[01][0-9]-[0-3][0-9] ??:??:?? *[0-9] ?*",
     "aws s3 ls, which shows no sums; use aws s3api list-objects-v2"},
};

/* Returns the separator next to a field that is a value, or 0. */
static char find_column_of_values(const char *text)
{
    static const char separators[] = ",;\t";
    for (const char *field = text;;) {
        const char *end = field + strcspn(field, separators);
        if ((*end || field > text) &&
            digest_recognise(field, (size_t)(end - field), &(struct digest){0}))
            return *(*end ? end : field - 1);
        if (*end == '\0')
            return '\0';
        field = end + 1;
    }
}

static bool is_part_of_record(const char *text)
{
    return strstr(text, "\"Key\":") || strstr(text, "\"crc32c_hash\":") ||
           strstr(text, "\"crc32c\":") || strstr(text, "\"Hashes\":") ||
           text_starts_with(text, "crc32c_hash:");
}

const char *damage_hint(const char *text)
{
    text += text_leading_blanks(text);
    for (size_t i = 0; i < COUNT_OF(foreign_lines); i++) {
        if (fnmatch(foreign_lines[i].glob, text, 0) == 0)
            return foreign_lines[i].hint;
    }
    if (is_part_of_record(text))
        return "JSON with other text before it; remove that";
    const char separator = find_column_of_values(text);
    return separator == '\t' ? "TSV" TO_LINES : separator ? "CSV" TO_LINES : NULL;
}

const char *damage_explain_nul(const struct reader *reader, const char *text)
{
    if (reader->has_entry || sums_is_line(reader, text) || strlen(text) <= 1 || text[0] == '#' ||
        text_starts_with(text, algorithm_crc32c.tag))
        return "the line holds a NUL byte; NUL-ended records need -z, and UTF-16 a byte-order mark";
    return "the line holds a NUL byte, so this is no list; if it is a compressed one, unpack it, "
           "and if it is the file to verify, use --expect";
}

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
static bool is_start_of_value(const struct reader *reader, const char *text, size_t length)
{
    enum { CRC_BASE64_DIGITS = 6 };
    const size_t base64_digits = strspn(text, TEXT_BASE64_DIGITS);
    if (strspn(text, TEXT_HEX_DIGITS) == length)
        return length / 2 <= DIGEST_MAX_BYTES;
    if (base64_digits == length)
        return (reader->sums.has_base64 || reader->gcloud.kind == GCLOUD_VALUES) &&
               length <= CRC_BASE64_DIGITS;
    return text[0] == '"' ? strspn(text + 1, TEXT_HEX_DIGITS "-\"") == length - 1
                          : base64_digits >= CRC_BASE64_DIGITS && text[base64_digits] == '=' &&
                                text_is_made_of(text + base64_digits, "=-0123456789");
}

static bool is_start_of_sum(const struct reader *reader, const char *text)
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
        return is_start_of_value(reader, text, length);

    /* After a whole value, the cut came before the name, or inside an escape. */
    const char *rest = text + length + 1;
    return (rest[0] == '\0' || (strchr(" *", rest[0]) && rest[1] == '\0') ||
            (is_escaped && text_ends_with(rest, "\\"))) &&
           sums_parse_value(reader, text, length, &(struct digest){0});
}

/* ---- Damage that ends the list, as what follows it can't be trusted */

static bool has_entry_after_cr(const struct reader *reader, char *text)
{
    bool is_found = false;
    for (char *cr = strchr(text, '\r'); cr && !is_found;) {
        const char *piece = cr + 1;
        cr = strchr(piece, '\r');
        if (cr)
            *cr = '\0';
        is_found = sums_is_line(reader, piece);
        if (cr)
            *cr = '\r';
    }
    return is_found;
}

static const char *damage_in(const struct reader *reader, char *text)
{
    if (strstr(text, UTF8_MARK))
        return "two lists were joined in the middle of a line";
    if (has_entry_after_cr(reader, text))
        return "the list mixes lines that end in LF with lines that end in CR alone";
    if (!reader->line.is_terminated && strchr(text, '\n'))
        return NOT_ZERO_TEXT;
    if (sums_stamp_damage(reader, text))
        return sums_stamp_damage(reader, text);
    if (reader->line.is_terminated)
        return NULL;
    if (reader->lines.form == FORM_UTF16 && (uint8_t)text[0] >= 0x80)
        return "the list starts as UTF-16, and ends as something else";
    if (is_start_of_sum(reader, text) || gcloud_is_start_of_heading(text))
        return "the last line is cut short; the list looks truncated";
    return NULL;
}

enum item damage_check(struct reader *reader, char *text)
{
    const char *damage = damage_in(reader, text);
    return damage ? give_notice(reader, OUTCOME_BAD_LIST, damage) : ITEM_UNKNOWN;
}

/* ---- Entries that can't be verified */

/* Hex with at most two other characters, or base64 with its padding, even if it is cut in two. */
bool damage_is_like_a_value(const char *text, size_t length)
{
    enum { SHORTEST_HEX = 7, SHORTEST_BASE64 = 5 };
    if (text_starts_with(text, "XXH3_") || text_is_none(text, length))
        return true;
    size_t others = 0;
    for (size_t i = 0; i < length; i++)
        others += !strchr(TEXT_HEX_DIGITS, text[i]);
    const size_t unpadded = strcspn(text, "= ");
    return others == 0 || (length >= SHORTEST_HEX && others <= 1 + (length > SHORTEST_HEX + 1)) ||
           (unpadded >= SHORTEST_BASE64 && text[unpadded] == '=');
}

static bool has_value(const struct shape *shape)
{
    struct shape tail = *shape;
    return damage_is_like_a_value(shape->value, shape->value_length) ||
           (shape_find_value(&tail) && damage_is_like_a_value(tail.value, tail.value_length));
}

static const char *why_unverifiable(const struct shape *shape)
{
    if (text_is_none(shape->value, shape->value_length))
        return NO_CHECKSUM_TEXT;
    if (shape->is_tagged && !algorithm_named(shape->word, shape->word_length))
        return "its checksum is of a kind that crc32c does not compute"
               "; to check the other entries alone, pick them out, as with grep ^CRC32C";
    return DAMAGED_TEXT;
}

static enum item read_damaged_sum(struct reader *reader, char *text)
{
    struct shape shape;
    if (!shape_as_tagged(reader, text, &shape) && !shape_as_untagged(reader, text, &shape))
        return ITEM_UNKNOWN;
    const int signs = shape.is_tagged ? 2 : shape.is_well_apart + has_value(&shape);
    if (signs == 0)
        return ITEM_UNKNOWN;
    if (!shape.is_tagged && shape.name_length > 1 && strchr(" *", shape.name[0])) {
        shape.name++;
        shape.name_length--;
    }
    const char *why = why_unverifiable(&shape);
    char *name = shape_cut_name(text, &shape);
    if (shape.is_escaped)
        (void)name_unescape(name);
    give_unverifiable(reader, name, why);
    if (signs == 1)
        reader->entry.if_absent = ABSENT_IS_PROSE;
    else if (text_is_none(shape.value, shape.value_length))
        reader->entry.if_absent = ABSENT_IS_MISSING;
    return ITEM_ENTRY;
}

/* rclone writes so for an object that has no MD5 or SHA. A title may be indented as far. */
enum item damage_read_blank_value(struct reader *reader, char *text)
{
    if (text[0] != ' ')
        return ITEM_UNKNOWN;
    const size_t blanks = strspn(text, " ");
    size_t column = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const size_t width = 2 * algorithms[i]->size + strlen("  ");
        column = algorithms[i]->is_in_coreutils && width <= blanks ? width : column;
    }
    if (column == 0 || text[blanks] == '\0' || reader->gcloud.kind == GCLOUD_LISTING ||
        sums_is_sure(reader, text))
        return ITEM_UNKNOWN;
    give_entry(reader, text + column, &(struct object){0});
    reader->entry.if_absent = blanks == column ? ABSENT_IS_MISSING : ABSENT_IS_PROSE;
    return ITEM_ENTRY;
}

enum item damage_read(struct reader *reader, char *text)
{
    /* A list that is wholly of another kind gets one message, not one for each line. */
    if (reader->format == FORMAT_FOREIGN && !reader->has_entry)
        return give_notice(reader, OUTCOME_MALFORMED, damage_hint(text));
    if (is_part_of_record(text))
        return give_notice(
            reader, OUTCOME_BAD_LIST,
            "a JSON or YAML listing follows the sum lines; give JSON a file of its own");
    reader->gcloud.has_passed_object |= text[0] == '\t' && !text_is_made_of(text, TEXT_BLANKS);
    enum item item =
        reader->format == FORMAT_NAME_FIRST ? name_first_read_damaged(reader, text) : ITEM_UNKNOWN;
    if (item == ITEM_UNKNOWN)
        item = read_damaged_sum(reader, text);
    return item != ITEM_UNKNOWN ? item : give_notice(reader, OUTCOME_MALFORMED, damage_hint(text));
}
