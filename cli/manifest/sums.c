/* `VALUE  name`, `TAG (name) = VALUE`, a sidecar's lone value, and stamps: read and written. */
#include "manifest/sums.h"

#include "base/memory.h"
#include "base/size.h"
#include "base/text.h"
#include "manifest/formats.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* ---- The two shapes of a line */

static void find_word(const struct reader *reader, const char *text, const char *ends,
                      struct shape *shape)
{
    text += text_leading_blanks(text);
    *shape = (struct shape){.is_escaped = *text == '\\' && !reader->settings->zero};
    shape->word = text + shape->is_escaped;
    shape->word_length = strcspn(shape->word, ends);
}

bool shape_find_value(struct shape *shape)
{
    for (size_t i = strlen(shape->name); i-- > 0;) {
        const char *after = shape->name + i + 1;
        if (after[-1] == ')' && *(after += text_leading_blanks(after)) == '=') {
            shape->name_length = i;
            shape->value = after + 1 + text_leading_blanks(after + 1);
            shape->value_length = text_trimmed_length(shape->value);
            return true;
        }
    }
    return false;
}

bool shape_as_tagged(const struct reader *reader, const char *text, struct shape *shape)
{
    find_word(reader, text, TEXT_BLANKS "(", shape);
    const char *rest = shape->word + shape->word_length;
    rest += text_leading_blanks(rest);
    shape->is_tagged = true;
    shape->name = rest + 1;
    return *rest == '(' && shape_find_value(shape);
}

bool shape_as_untagged(const struct reader *reader, const char *text, struct shape *shape)
{
    find_word(reader, text, TEXT_BLANKS, shape);
    const char *blank = shape->word + shape->word_length;
    if (shape->word_length == 0 || blank[0] == '\0' || blank[1] == '\0')
        return false;
    shape->value = shape->word;
    shape->value_length = shape->word_length;
    shape->name = blank + 1;
    shape->name_length = strlen(shape->name);
    shape->is_well_apart = blank[0] == '\t' || (strchr(" *", blank[1]) && blank[2] != '\0');
    return true;
}

char *shape_cut_name(char *text, const struct shape *shape)
{
    char *name = text + (shape->name - text);
    name[shape->name_length] = '\0';
    return name;
}

/* ---- Values */

static bool parse_hex_as(const char *text, size_t length, const struct algorithm *algorithm,
                         struct digest *digest)
{
    const size_t prefix = strlen(algorithm->prefix);
    const bool is_hex = text_starts_with(text, algorithm->prefix) &&
                        digest_parse(text + prefix, length - prefix, algorithm, digest) &&
                        digest->encoding == ENCODING_HEX;
    digest->is_labelled = prefix > 0;
    return is_hex;
}

/* It is read as --expect reads it. What is left is xxHash's, by its width, as xxhsum has it. */
bool sums_parse_value(const struct reader *reader, const char *text, size_t length,
                      struct digest *digest)
{
    const struct settings *settings = reader->settings;
    bool is_found = (settings->is_algorithm_chosen &&
                     digest_parse_pasted(text, length, settings->algorithm, digest)) ||
                    digest_recognise(text, length, digest);
    for (size_t i = 0; i < ALGORITHM_COUNT && !is_found; i++)
        is_found = parse_hex_as(text, length, algorithms[i], digest);
    return is_found;
}

static bool parse_without_zeros(const struct reader *reader, const struct shape *shape,
                                struct digest *digest)
{
    const struct algorithm *chosen = reader->settings->algorithm;
    return shape->is_well_apart && strspn(shape->value, TEXT_HEX_DIGITS) == shape->value_length &&
           digest_parse_short(shape->value, shape->value_length,
                              chosen->size == algorithm_crc32c.size ? chosen : &algorithm_crc32c,
                              digest);
}

/* ---- Sidecars, whose name is a file's, then an algorithm's, and perhaps `sum` or .txt */

void sums_read_list_name(struct reader *reader, const char *path)
{
    const char *base = path_base_name(path);
    size_t end = strlen(base) - (text_ends_with(base, ".txt") ? strlen(".txt") : 0);
    end -= end > strlen("sum") && text_starts_with(base + end - strlen("sum"), "sum")
               ? strlen("sum")
               : 0;
    size_t start = end;
    while (start > 0 && base[start - 1] != '.')
        start--;
    reader->sums.named_algorithm = start > 1 ? algorithm_named(base + start, end - start) : NULL;
    if (reader->sums.named_algorithm && reader->settings->mode == MODE_CHECK)
        reader->sums.sidecar_target =
            require_memory(strndup(path, (size_t)(base - path) + start - 1));
}

static bool may_be_sidecar(const struct reader *reader)
{
    return reader->sums.sidecar_target && !reader->sums.has_line;
}

static bool parse_lone_value(const struct reader *reader, const char *text, struct digest *digest)
{
    if (!may_be_sidecar(reader))
        return false;
    const char *value = text + text_leading_blanks(text);
    const size_t length = text_trimmed_length(value);
    const bool has_blank_name = text_starts_with(value + length, "  ") && value[length + 2] != '\0';
    if (strcspn(value, TEXT_BLANKS) < length || has_blank_name)
        return false;
    return (!reader->settings->is_algorithm_chosen &&
            digest_parse_pasted(value, length, reader->sums.named_algorithm, digest)) ||
           sums_parse_value(reader, value, length, digest);
}

/* In a sidecar from --tee, `-` is the file beside it, unless some data is really being given. */
static bool dash_is_sidecar_target(const struct reader *reader)
{
    struct stat status;
    return may_be_sidecar(reader) && fstat(STDIN_FILENO, &status) == 0 && S_ISCHR(status.st_mode);
}

/* ---- Reading a line */

static bool parse_line(const struct reader *reader, const char *text, struct shape *shape,
                       struct digest *digest)
{
    const struct algorithm *algorithm = shape_as_tagged(reader, text, shape)
                                            ? algorithm_named(shape->word, shape->word_length)
                                            : NULL;
    if (!algorithm)
        return shape_as_untagged(reader, text, shape) &&
               (sums_parse_value(reader, shape->value, shape->value_length, digest) ||
                parse_without_zeros(reader, shape, digest));
    const bool is_valid = digest_parse(shape->value, shape->value_length, algorithm, digest);
    digest->is_labelled = true;
    return is_valid;
}

bool sums_is_line(const struct reader *reader, const char *text)
{
    return parse_line(reader, text, &(struct shape){0}, &(struct digest){0});
}

/* So few digits are likelier a year or a count than a CRC without its zeros. But 0 is common. */
static bool may_be_title(const struct shape *shape, const struct digest *digest)
{
    return shape->value_length <= strlen("2026") && digest_to_crc(digest) != 0;
}

bool sums_is_sure(const struct reader *reader, const char *text)
{
    struct shape shape;
    struct digest digest;
    if (!parse_line(reader, text, &shape, &digest))
        return parse_lone_value(reader, text, &digest);
    /* `deadbeef 364B3FB7` could be in either order. With two spaces, it is as sha256sum writes. */
    return !may_be_title(&shape, &digest) &&
           (shape.is_tagged || shape.is_well_apart || !name_first_is_line(text));
}

/* The first untagged line settles whether a name can start with a space or an asterisk. */
static enum line_style take_marker(struct reader *reader, struct shape *shape, bool may_settle)
{
    const char marker = shape->name[0];
    const bool has_marker = strchr(" *", marker) && shape->name_length > 1;
    if (reader->sums.separators == SEPARATORS_UNSETTLED && may_settle)
        reader->sums.separators = has_marker ? SEPARATORS_TWO : SEPARATORS_ONE;
    if (reader->sums.separators == SEPARATORS_ONE)
        return LINE_ONE_SPACE;
    shape->name += has_marker;
    shape->name_length -= has_marker;
    return marker == '*' ? LINE_STARRED : LINE_TWO_SPACES;
}

enum item sums_read(struct reader *reader, char *text)
{
    struct shape shape;
    struct object object = {0};
    if (parse_lone_value(reader, text, &object.digest))
        return give_entry(reader, reader->sums.sidecar_target, &object);
    if (!parse_line(reader, text, &shape, &object.digest))
        return ITEM_UNKNOWN;
    const bool is_doubtful = may_be_title(&shape, &object.digest);
    const enum line_style style =
        shape.is_tagged ? LINE_TAGGED : take_marker(reader, &shape, !is_doubtful);
    char *name = shape_cut_name(text, &shape);
    const bool is_valid = !shape.is_escaped || name_unescape(name);
    if (text_equals(name, "-") && dash_is_sidecar_target(reader))
        name = reader->sums.sidecar_target;

    struct listed *entry = &reader->entry;
    if ((object.digest.is_etag ? give_object : give_entry)(reader, name, &object) != ITEM_ENTRY)
        return ITEM_NOTHING;
    entry->style = style;
    entry->is_standard_input = text_equals(name, "-");
    if (shape.is_escaped)
        entry->spelling = SPELLING_EXACT;
    else if (entry->spelling == SPELLING_LOOSE && style == LINE_ONE_SPACE &&
             strchr(" *", name[0]) && name[1] != '\0')
        entry->spelling = SPELLING_MAYBE_MARKED;
    if (!is_valid)
        entry->why_unverifiable = "its name has an escape other than \\\\, \\n or \\r";
    else if (entry->is_standard_input && reader->is_standard_input_taken)
        entry->why_unverifiable = "standard input holds the list, so it can't hold this data too";
    entry->if_absent = entry->why_unverifiable ? ABSENT_IS_DAMAGE
                       : is_doubtful           ? ABSENT_IS_PROSE
                                               : entry->if_absent;
    reader->sums.has_base64 |= object.digest.encoding == ENCODING_BASE64;
    reader->sums.has_line = true;
    return ITEM_ENTRY;
}

/* ---- Writing a line */

void sums_write_line(struct output *output, const struct settings *settings, enum line_style style,
                     const char *name, const struct algorithm *algorithm, const char *value)
{
    static const char *const separators[] = {
        [LINE_TWO_SPACES] = "  ", [LINE_STARRED] = " *", [LINE_ONE_SPACE] = " "};
    const bool is_escaped = !settings->zero && name_needs_escapes(name);
    void (*const write_name)(struct output *, const char *) =
        is_escaped ? output_escaped : output_text;
    if (is_escaped)
        output_text(output, "\\");

    const bool would_seem_marked = style == LINE_ONE_SPACE && (name[0] == ' ' || name[0] == '*');
    if (style >= LINE_TAGGED || would_seem_marked) {
        output_text(output, algorithm->tag);
        output_text(output, " (");
        write_name(output, name);
        output_text(output, ") = ");
        output_text(output, value);
    } else {
        output_text(output, algorithm->prefix);
        output_text(output, value);
        output_text(output, separators[style]);
        write_name(output, name);
    }
}

/* ---- Stamps; see the manual */

#define STAMP_PREFIX "# stamp: "

/* The check covers what the entry means, not its text, so new line ends don't break it. */
static uint32_t finish_check(uint32_t check, const char *name, const struct digest *digest)
{
    const struct digest_text value = digest_format(digest, ENCODING_HEX);
    const char *const fields[] = {digest->algorithm->tag, " ", value.text, " ", name};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        check = castagnoli_crc32c(check, fields[i], strlen(fields[i]));
    return check;
}

/* Returns what follows the number and the mark after it, or null. */
static const char *scan_field(const char *text, char mark, uint64_t most, uint64_t *number)
{
    text = text ? size_scan(text, UNITS_NONE, number) : NULL;
    return text && *text == mark && *number <= most ? text + 1 : NULL;
}

const char *sums_stamp_damage(const struct reader *reader, const char *text)
{
    const char *fields = text_starts_with(text, STAMP_PREFIX) ? text + strlen(STAMP_PREFIX) : "";
    const bool is_stamp = fields[0] >= '0' && fields[0] <= '9';
    if (!reader->line.is_terminated &&
        (is_stamp || (text_starts_with(STAMP_PREFIX, text) && reader->stamp.line > 0)))
        return "the last stamp is cut short; the list looks truncated";
    /* A stamp has three fields, one space apart, and the last is its check. */
    const char *third = strchr(fields, ' ');
    third = third ? strchr(third + 1, ' ') : NULL;
    if (is_stamp && third &&
        (text_trimmed_length(third) > strlen(" 00000000") ||
         (text_trimmed_length(third) > 1 && strchr(" *(", third[1]))))
        return "a stamp runs on into the line after it";
    return NULL;
}

bool sums_take_stamp(struct reader *reader, const char *text)
{
    if (!text_starts_with(text, STAMP_PREFIX))
        return false;
    uint64_t size = 0;
    uint64_t seconds = 0;
    uint64_t nanoseconds = 0;
    const char *rest = scan_field(text + strlen(STAMP_PREFIX), ' ', UINT64_MAX, &size);
    const bool is_negative = rest && *rest == '-';
    rest = scan_field(is_negative ? rest + 1 : rest, '.', INT64_MAX, &seconds);
    rest = scan_field(rest, ' ', 999999999, &nanoseconds);
    struct digest check;
    if (!rest || !digest_parse(rest, text_trimmed_length(rest), &algorithm_crc32c, &check))
        return false;
    reader->stamp = (struct stamp_line){
        {size, is_negative ? -(int64_t)seconds : (int64_t)seconds, (uint32_t)nanoseconds, true},
        reader->line.number,
        castagnoli_crc32c(0, text, (size_t)(rest - text)),
        (uint32_t)digest_to_crc(&check)};
    return true;
}

void sums_attach_stamp(struct reader *reader)
{
    const struct stamp_line *line = &reader->stamp;
    struct listed *entry = &reader->entry;
    struct digest digest = entry->object.digest;
    if (!line->stamp.is_set || line->line + 1 != reader->line.number || !digest.algorithm)
        return;
    /* An untagged value's algorithm was a guess, but the stamp's check covers the true one. */
    algorithm_set others = digest.is_labelled ? 0 : algorithms_of_size(digest.algorithm->size);
    while (digest.algorithm &&
           finish_check(line->partial_check, entry->name, &digest) != line->check)
        digest.algorithm = algorithm_take(&others);
    if (digest.algorithm) {
        digest.is_labelled = true;
        entry->object.digest = digest;
        entry->stamp = line->stamp;
    }
}

void sums_write_stamp(struct output *output, struct stamp stamp, const char *name,
                      const struct digest *digest)
{
    char text[80];
    const int length =
        snprintf(text, sizeof text, STAMP_PREFIX "%" PRIu64 " %" PRId64 ".%09" PRIu32 " ",
                 stamp.size, stamp.seconds, stamp.nanoseconds);
    const uint32_t check = finish_check(castagnoli_crc32c(0, text, (size_t)length), name, digest);
    const struct digest value = digest_of_crc(&algorithm_crc32c, check);
    output_text(output, text);
    output_text(output, digest_format(&value, ENCODING_HEX).text);
}
