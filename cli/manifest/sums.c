/* `VALUE  name`, `TAG (name) = VALUE`, and a sidecar's lone value. */
#include "base/text.h"
#include "digest/value.h"
#include "manifest/dialects.h"

#include <stdlib.h>
#include <unistd.h>

static bool parse_hex_as(const char *text, size_t length, const struct algorithm *algorithm,
                         struct digest *digest)
{
    const size_t prefix = strlen(algorithm->prefix);
    return text_starts_with(text, algorithm->prefix) &&
           digest_parse(text + prefix, length - prefix, algorithm, digest) &&
           digest->encoding == ENCODING_HEX;
}

/* Bare hex is guessed by its width, as xxhsum does. The rest is read as --expect reads it. */
static bool parse_untagged_value(const struct reader *reader, const char *text, size_t length,
                                 struct digest *digest)
{
    bool is_found = digest_parse_pasted(text, length, reader->settings->algorithm, digest);
    for (size_t i = 0; i < ALGORITHM_COUNT && !is_found; i++)
        is_found = parse_hex_as(text, length, algorithms[i], digest);
    return is_found || digest_recognise(text, length, digest);
}

/* printf's %x drops the zeros at the start of a CRC-32C. */
static bool parse_without_zeros(const struct reader *reader, const struct shape *shape,
                                struct digest *digest)
{
    char padded[] = "00000000";
    const size_t length = shape->value_length;
    if (!shape->is_well_apart || length >= strlen(padded) ||
        strspn(shape->value, TEXT_HEX_DIGITS) != length)
        return false;
    memcpy(padded + strlen(padded) - length, shape->value, length);
    return parse_untagged_value(reader, padded, strlen(padded), digest);
}

static bool parse_line(const struct reader *reader, const char *line, struct shape *shape,
                       struct digest *digest)
{
    const struct algorithm *algorithm = shape_as_tagged(reader, line, shape)
                                            ? algorithm_named(shape->word, shape->word_length)
                                            : NULL;
    if (algorithm)
        return digest_parse(shape->value, shape->value_length, algorithm, digest);
    return shape_as_untagged(reader, line, shape) &&
           (parse_untagged_value(reader, shape->value, shape->value_length, digest) ||
            parse_without_zeros(reader, shape, digest));
}

bool sums_is_line(const struct reader *reader, const char *line)
{
    return parse_line(reader, line, &(struct shape){0}, &(struct digest){0});
}

/* The first untagged line settles whether a name can start with a space or an asterisk. */
static enum spelling drop_marker(struct reader *reader, struct shape *shape)
{
    const bool has_marker = strchr(" *", shape->name[0]) && shape->name_length > 1;
    if (reader->style == STYLE_UNSETTLED)
        reader->style = has_marker ? STYLE_TWO_SEPARATORS : STYLE_ONE_SEPARATOR;
    if (has_marker && reader->style == STYLE_ONE_SEPARATOR)
        return SPELLING_MAYBE_MARKED;
    shape->name += has_marker;
    shape->name_length -= has_marker;
    return SPELLING_LOOSE;
}

static bool is_guessed(const struct digest *digest)
{
    return digest->encoding == ENCODING_HEX && !digest->is_etag && !digest->is_labelled;
}

/* In a sidecar from --tee, `-` is the file beside it, unless some data is really being given. */
static bool means_sidecar_target(const struct reader *reader)
{
    struct stat status;
    return reader->sidecar_target && !reader->has_named_entry &&
           fstat(STDIN_FILENO, &status) == 0 && S_ISCHR(status.st_mode);
}

bool sums_read_line(struct reader *reader, char *line, struct job *job)
{
    struct shape shape;
    struct digest digest;
    if (!parse_line(reader, line, &shape, &digest))
        return false;
    /* Such a number is likelier a year or a count than a CRC. */
    const bool may_be_title =
        !shape.is_tagged && shape.value_length <= strlen("2026") && digest_to_crc(&digest) != 0;
    const bool was_unsettled = reader->style == STYLE_UNSETTLED;
    const enum spelling spelling = shape.is_tagged ? SPELLING_LOOSE : drop_marker(reader, &shape);
    if (may_be_title && was_unsettled)
        reader->style = STYLE_UNSETTLED;
    bool is_valid;
    const char *name = shape_take_name(line, &shape, &is_valid);
    if (text_equals(name, "-") && means_sidecar_target(reader))
        name = reader->sidecar_target;

    struct request *request = &job->request;
    init_entry(job, name, &(struct object){.digest = digest});
    request->origin = text_equals(name, "-") ? ORIGIN_STANDARD_INPUT : ORIGIN_NAMED;
    request->spelling = shape.is_escaped ? SPELLING_EXACT : spelling;
    request->is_untagged = !shape.is_tagged && is_guessed(&digest);
    if (may_be_title)
        request->if_absent = ABSENT_IS_PROSE;
    if (!is_valid)
        request->refusal.reason = "its name has an escape other than \\\\, \\n or \\r";
    else if (request->origin == ORIGIN_STANDARD_INPUT && reader->is_standard_input_taken)
        request->refusal.reason = "standard input holds the list, so it can't hold this data too";
    reader->has_base64 |= digest.encoding == ENCODING_BASE64;
    reader->has_named_entry = true;
    return true;
}

/* A sidecar's name ends in its algorithm's, and then perhaps in .txt. */
bool sums_find_sidecar_target(struct reader *reader, const char *path)
{
    const char *base = path_base_name(path);
    const size_t end = strlen(base) - (text_ends_with(base, ".txt") ? strlen(".txt") : 0);
    size_t start = end;
    while (start > 0 && base[start - 1] != '.')
        start--;
    reader->sidecar_algorithm = start > 1 ? algorithm_named(base + start, end - start) : NULL;
    if (!reader->sidecar_algorithm)
        return true;
    reader->sidecar_target = strndup(path, (size_t)(base - path) + start - 1);
    return reader->sidecar_target != NULL;
}

bool sums_read_sidecar(struct reader *reader, char *line, struct job *job)
{
    if (!reader->sidecar_target || reader->has_named_entry)
        return false;
    const char *value = line + text_leading_blanks(line);
    const size_t length = text_trimmed_length(value);
    const bool has_blank_name = text_starts_with(value + length, "  ") && value[length + 2] != '\0';
    if (strcspn(value, TEXT_BLANKS) < length || has_blank_name)
        return false;
    struct object object = {0};
    if ((reader->settings->is_algorithm_chosen ||
         !digest_parse_pasted(value, length, reader->sidecar_algorithm, &object.digest)) &&
        !parse_untagged_value(reader, value, length, &object.digest))
        return false;
    init_entry(job, reader->sidecar_target, &object);
    job->request.is_untagged = is_guessed(&object.digest);
    return true;
}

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
        return length / 2 <= WIDEST_VALUE_BYTES;
    if (base64_digits == length)
        return reader->has_base64 && length <= CRC_BASE64_DIGITS;
    return text[0] == '"' ? strspn(text + 1, TEXT_HEX_DIGITS "-\"") == length - 1
                          : base64_digits >= CRC_BASE64_DIGITS && text[base64_digits] == '=' &&
                                text_is_made_of(text + base64_digits, "=-0123456789");
}

bool sums_is_start_of_line(const struct reader *reader, const char *line)
{
    const char *text = line + text_leading_blanks(line);
    if (*text == '\0')
        return false;
    const bool is_escaped = *text == '\\';
    text += is_escaped;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const char *prefix = algorithms[i]->prefix;
        if (is_start_of_tagged(text, algorithms[i]))
            return true;
        if (*prefix && text_starts_with(text, prefix))
            text += strlen(prefix);
    }
    const size_t length = strcspn(text, TEXT_BLANKS);
    if (text[length] == '\0')
        return is_start_of_value(reader, text, length);

    /* After a whole value, the cut came before the name, or inside an escape. */
    const char *rest = text + length + 1;
    struct digest unused;
    return (rest[0] == '\0' || (strchr(" *", rest[0]) && rest[1] == '\0') ||
            (is_escaped && text_ends_with(rest, "\\"))) &&
           parse_untagged_value(reader, text, length, &unused);
}
