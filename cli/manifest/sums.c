/* `VALUE  name`, `TAG (name) = VALUE`, and a sidecar's lone value. */
#include "base/quote.h"
#include "base/text.h"
#include "manifest/dialects.h"

#include <stdlib.h>

/* The pieces of a sum line. Parsing leaves the line as it is. */
struct sum_line {
    struct digest digest;
    const char *name;
    size_t name_length;
    bool is_escaped;
    bool is_tagged;
};

static bool parse_hex_as(const char *text, size_t length, const struct algorithm *algorithm,
                         struct digest *digest)
{
    const size_t prefix = strlen(algorithm->prefix);
    return text_starts_with(text, algorithm->prefix) &&
           digest_parse(text + prefix, length - prefix, algorithm, digest) &&
           digest->encoding == ENCODING_HEX;
}

/* Only hex is guessed by its width: twelve base64 characters are more likely S3's CRC64NVME. */
static bool parse_untagged_value(const struct reader *reader, const char *text, size_t length,
                                 struct digest *digest)
{
    bool is_found = digest_parse(text, length, reader->settings->algorithm, digest) ||
                    digest_parse(text, length, ALGORITHM_CRC32C, digest);
    for (size_t i = 0; i < ALGORITHM_COUNT && !is_found; i++)
        is_found = parse_hex_as(text, length, &algorithms[i], digest);
    return is_found;
}

/* The name still has any marker, a space or an asterisk, at its start. */
static bool parse_untagged(const struct reader *reader, const char *text, struct sum_line *sum)
{
    const size_t length = strcspn(text, TEXT_BLANKS);
    if (text[length] == '\0' || text[length + 1] == '\0')
        return false;
    sum->name = text + length + 1;
    sum->name_length = strlen(sum->name);
    return parse_untagged_value(reader, text, length, &sum->digest);
}

/* Returns what follows `TAG (`, or null. */
static const char *after_tag(const char *text, const struct algorithm *algorithm)
{
    if (!text_starts_with(text, algorithm->tag))
        return NULL;
    text += strlen(algorithm->tag);
    text += *text == ' ';
    return *text == '(' ? text + 1 : NULL;
}

static bool parse_tagged(const char *text, struct sum_line *sum)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        sum->name = after_tag(text, &algorithms[i]);
        const char *end = sum->name ? strrchr(sum->name, ')') : NULL;
        if (!end)
            continue;
        sum->name_length = (size_t)(end - sum->name);
        const char *value = end + 1 + text_leading_blanks(end + 1);
        if (*value++ != '=')
            return false;
        value += text_leading_blanks(value);
        return digest_parse(value, strlen(value), &algorithms[i], &sum->digest);
    }
    return false;
}

static bool parse_line(const struct reader *reader, const char *line, struct sum_line *sum)
{
    line += text_leading_blanks(line);
    sum->is_escaped = *line == '\\' && !reader->settings->zero;
    line += sum->is_escaped;
    sum->is_tagged = parse_tagged(line, sum);
    return sum->is_tagged || parse_untagged(reader, line, sum);
}

bool sums_is_line(const struct reader *reader, const char *line)
{
    return parse_line(reader, line, &(struct sum_line){0});
}

/* The first untagged line settles whether a name can start with a space or an asterisk. */
static bool drop_marker(struct reader *reader, struct sum_line *sum)
{
    const bool has_marker = strchr(" *", sum->name[0]) && sum->name_length > 1;
    if (reader->style == STYLE_UNSETTLED)
        reader->style = has_marker ? STYLE_TWO_SEPARATORS : STYLE_ONE_SEPARATOR;
    if (reader->style == STYLE_ONE_SEPARATOR)
        return true;
    sum->name++;
    sum->name_length--;
    return has_marker;
}

bool sums_read_line(struct reader *reader, char *line, struct job *job)
{
    struct sum_line sum;
    if (!parse_line(reader, line, &sum) || (!sum.is_tagged && !drop_marker(reader, &sum)))
        return false;

    char *name = line + (sum.name - line);
    const char after_name = name[sum.name_length];
    name[sum.name_length] = '\0';
    const bool is_standard_input = text_equals(name, "-");
    if ((sum.is_escaped && !quote_remove_escapes(name)) ||
        (is_standard_input && reader->is_standard_input_taken)) {
        name[sum.name_length] = after_name;
        return false;
    }
    init_entry(job, name, &sum.digest);
    job->request.origin = is_standard_input ? ORIGIN_STANDARD_INPUT : ORIGIN_NAMED;
    job->request.is_untagged = !sum.is_tagged && sum.digest.encoding == ENCODING_HEX;
    reader->has_base64 |= sum.digest.encoding == ENCODING_BASE64;
    free(reader->sidecar_target);
    reader->sidecar_target = NULL;
    return true;
}

bool sums_read_sidecar(struct reader *reader, char *line, struct job *job)
{
    if (!reader->sidecar_target)
        return false;
    const char *value = line + text_leading_blanks(line);
    const size_t length = text_trimmed_length(value);
    const bool has_blank_name = text_starts_with(value + length, "  ") && value[length + 2] != '\0';
    if (strcspn(value, TEXT_BLANKS) < length || has_blank_name)
        return false;
    struct digest digest;
    const bool is_bare = parse_untagged_value(reader, value, length, &digest);
    if (!is_bare && !digest_parse_pasted(value, reader->settings->algorithm, &digest))
        return false;
    init_entry(job, reader->sidecar_target, &digest);
    job->request.is_untagged = is_bare && digest.encoding == ENCODING_HEX;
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
    return base64_digits == CRC_BASE64_DIGITS && text[base64_digits] == '=';
}

bool sums_is_start_of_line(const struct reader *reader, const char *line)
{
    const char *text = line + text_leading_blanks(line);
    if (*text == '\0')
        return false;
    const bool is_escaped = *text == '\\';
    text += is_escaped;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const char *prefix = algorithms[i].prefix;
        if (is_start_of_tagged(text, &algorithms[i]))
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
