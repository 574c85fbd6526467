/*
 * Lines that no format knows. Prose only draws a warning, but an entry is never passed over.
 *
 * `WORD (name) = ...` is always an entry. Any other line is one if it shows two of three signs:
 * something like a value; two spaces, ` *` or a tab after its first word; and the name of a file
 * after that.
 */
#include "base/text.h"
#include "manifest/formats.h"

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
        return (list->sums.has_base64 || list->gcloud.kind == GCLOUD_VALUES) &&
               length <= CRC_BASE64_DIGITS;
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
           guess_value(text, length, list->clues, &(struct digest){0});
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
    const char *of_stamp = stamps_damage(text, reader->line.is_terminated, list->stamp.line > 0);
    if (strstr(text, UTF8_MARK))
        return "two lists were joined in the middle of a line";
    if (has_entry_after_cr(list, text))
        return "the list mixes lines that end in LF with lines that end in CR alone";
    if (!reader->line.is_terminated && strchr(text, '\n'))
        return NOT_ZERO_TEXT;
    if (of_stamp || reader->line.is_terminated)
        return of_stamp;
    if (reader->lines.form == FORM_UTF16 && (uint8_t)text[0] >= 0x80)
        return "the list starts as UTF-16, and ends as something else";
    if (is_start_of_sum(list, text) || gcloud_is_start_of_heading(text))
        return "the last line is cut short; the list looks truncated";
    return NULL;
}

bool damage_check(struct text_list *list, char *text)
{
    const char *damage = damage_in(list, text);
    if (damage)
        reader_fail(list->reader, damage);
    return damage != NULL;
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

static bool read_damaged_sum(struct text_list *list, char *text)
{
    struct shape shape;
    if (!shape_as_tagged(list, text, &shape) && !shape_as_untagged(list, text, &shape))
        return false;
    const int signs = shape.is_tagged ? 2 : shape.is_well_apart + has_value(&shape);
    if (signs == 0)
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
    if (signs == 1)
        return text_list_give_if_file(list, &entry);
    if (text_is_none(shape.value, shape.value_length))
        entry.if_absent = ABSENT_IS_MISSING;
    give_entry(list->reader, &entry);
    return true;
}

/* rclone writes so for an object that has no MD5 or SHA. A title may be indented as far. */
bool damage_read_blank_value(struct text_list *list, char *text)
{
    if (text[0] != ' ')
        return false;
    const size_t blanks = strspn(text, " ");
    size_t column = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const size_t width = 2 * algorithms[i]->size + strlen("  ");
        column = algorithms[i]->is_in_coreutils && width <= blanks ? width : column;
    }
    if (column == 0 || text[blanks] == '\0' || list->gcloud.kind == GCLOUD_LISTING ||
        sums_is_sure(list, text))
        return false;
    struct listed entry = entry_of(list->reader, text + column, &(struct object){0});
    if (blanks > column)
        return text_list_give_if_file(list, &entry);
    give_entry(list->reader, &entry);
    return true;
}

bool damage_read(struct text_list *list, char *text)
{
    struct reader *reader = list->reader;
    /* A list that is wholly of another kind gets one message, not one for each line. */
    if (reader->format == FORMAT_FOREIGN && !reader->has_entry)
        return false;
    /* This is a title that starts with a short number. */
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
