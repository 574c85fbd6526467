/* `VALUE  name`, `TAG (name) = VALUE`, and a sidecar's lone value. */
#include "base/quote.h"
#include "base/text.h"
#include "manifest/dialects.h"

static bool parse_as(const char *text, size_t length, const struct algorithm *algorithm,
                     struct entry *entry)
{
    const size_t prefix = strlen(algorithm->prefix);
    return text_starts_with(text, algorithm->prefix) &&
           digest_parse(text + prefix, length - prefix, algorithm, &entry->digest) &&
           entry->digest.encoding == ENCODING_HEX;
}

/* Base64 says too little for a guess: twelve characters are more likely to be S3's CRC64NVME. */
static bool parse_untagged_value(const struct parser *parser, const char *text, size_t length,
                                 struct entry *entry)
{
    bool is_found = digest_parse(text, length, parser->preferred, &entry->digest) ||
                    digest_parse(text, length, ALGORITHM_CRC32C, &entry->digest);
    for (size_t i = 0; i < ALGORITHM_COUNT && !is_found; i++)
        is_found = parse_as(text, length, &algorithms[i], entry);
    entry->is_untagged = is_found && entry->digest.encoding == ENCODING_HEX;
    return is_found;
}

/* Returns the name, and where it ends; or null. */
static char *parse_untagged(struct parser *parser, char *text, struct entry *entry, char **end)
{
    const size_t length = strcspn(text, TEXT_BLANKS);
    if (text[length] == '\0' || text[length + 1] == '\0' ||
        !parse_untagged_value(parser, text, length, entry))
        return NULL;
    char *rest = text + length + 1;
    *end = rest + strlen(rest);

    /* The first line settles whether a name can start with a space or an asterisk. */
    const bool has_marker = (rest[0] == ' ' || rest[0] == '*') && rest[1] != '\0';
    if (parser->style == STYLE_UNSETTLED)
        parser->style = has_marker ? STYLE_TWO_SEPARATORS : STYLE_ONE_SEPARATOR;
    if (parser->style == STYLE_ONE_SEPARATOR)
        return rest;
    return has_marker ? rest + 1 : NULL;
}

/* Returns what follows `TAG (`, or null. */
static char *after_tag(char *text, const struct algorithm *algorithm)
{
    if (!text_starts_with(text, algorithm->tag))
        return NULL;
    text += strlen(algorithm->tag);
    text += *text == ' ';
    return *text == '(' ? text + 1 : NULL;
}

static char *parse_tagged(char *text, struct entry *entry, char **end)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        char *name = after_tag(text, &algorithms[i]);
        *end = name ? strrchr(name, ')') : NULL;
        if (!*end)
            continue;
        const char *value = *end + 1 + text_leading_blanks(*end + 1);
        if (*value++ != '=')
            return NULL;
        value += text_leading_blanks(value);
        return digest_parse(value, strlen(value), &algorithms[i], &entry->digest) ? name : NULL;
    }
    return NULL;
}

bool read_sum_line(struct parser *parser, char *line, struct entry *entry)
{
    char *text = line + text_leading_blanks(line);
    const bool is_escaped = *text == '\\' && !parser->has_nul_ends;
    text += is_escaped;
    char *end = NULL;
    char *name = parse_tagged(text, entry, &end);
    if (!name)
        name = parse_untagged(parser, text, entry, &end);
    if (!name)
        return false;

    const char after_name = *end;
    *end = '\0';
    if ((is_escaped && !quote_remove_escapes(name)) ||
        (parser->is_standard_input_taken && text_equals(name, "-"))) {
        *end = after_name;
        return false;
    }
    entry->kind = ENTRY_SUM;
    entry->name = name;
    parser->has_base64 |= entry->digest.encoding == ENCODING_BASE64;
    parser->sidecar_target = NULL;
    return true;
}

bool read_sidecar_value(struct parser *parser, char *line, struct entry *entry)
{
    if (!parser->sidecar_target)
        return false;
    const char *value = line + text_leading_blanks(line);
    const size_t length = text_trimmed_length(value);
    const bool has_blank_name = text_starts_with(value + length, "  ") && value[length + 2] != '\0';
    if (strcspn(value, TEXT_BLANKS) < length || has_blank_name ||
        !(parse_untagged_value(parser, value, length, entry) ||
          digest_parse_pasted(value, parser->preferred, &entry->digest)))
        return false;
    entry->kind = ENTRY_SUM;
    entry->name = parser->sidecar_target;
    entry->is_literal = true;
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
static bool is_start_of_value(const struct parser *parser, const char *text, size_t length)
{
    enum { CRC_BASE64_DIGITS = 6 };
    const size_t base64_digits = strspn(text, TEXT_BASE64_DIGITS);
    if (strspn(text, TEXT_HEX_DIGITS) == length)
        return length / 2 <= WIDEST_VALUE_BYTES;
    if (base64_digits == length)
        return parser->has_base64 && length <= CRC_BASE64_DIGITS;
    return base64_digits == CRC_BASE64_DIGITS && text[base64_digits] == '=';
}

bool is_start_of_sum_line(const struct parser *parser, const char *line)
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
        return is_start_of_value(parser, text, length);

    /* After a whole value, the cut came before the name, or inside an escape. */
    const char *rest = text + length + 1;
    struct entry unused;
    return (rest[0] == '\0' || (strchr(" *", rest[0]) && rest[1] == '\0') ||
            (is_escaped && text_ends_with(rest, "\\"))) &&
           parse_untagged_value(parser, text, length, &unused);
}
