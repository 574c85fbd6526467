/* A stamp's text, and the check that ties it to its entry. */
#include "manifest/stamps.h"

#include "base/size.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

#define PREFIX "# stamp: "

/* It covers what the entry means, not how it is spelt, so that no change of line ends breaks it. */
static uint32_t finish_check(uint32_t check, const char *name, const struct digest *digest)
{
    const struct digest_text value = digest_format(digest, ENCODING_HEX);
    const char *const fields[] = {digest->algorithm->tag, " ", value.text, " ", name};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        check = castagnoli_crc32c(check, fields[i], strlen(fields[i]));
    return check;
}

/* Returns what follows the number and the mark after it, or null. */
static const char *scan(const char *text, char mark, uint64_t most, uint64_t *number)
{
    text = text ? size_scan(text, UNITS_NONE, number) : NULL;
    return text && *text == mark && *number <= most ? text + 1 : NULL;
}

bool stamps_parse(const char *text, struct stamp_line *line)
{
    if (!text_starts_with(text, PREFIX))
        return false;
    uint64_t size = 0;
    uint64_t seconds = 0;
    uint64_t nanoseconds = 0;
    const char *rest = scan(text + strlen(PREFIX), ' ', UINT64_MAX, &size);
    const bool is_negative = rest && *rest == '-';
    rest = scan(is_negative ? rest + 1 : rest, '.', INT64_MAX, &seconds);
    rest = scan(rest, ' ', 999999999, &nanoseconds);
    struct digest check;
    if (!rest || !digest_parse(rest, text_trimmed_length(rest), &algorithm_crc32c, &check))
        return false;
    *line = (struct stamp_line){
        {size, is_negative ? -(int64_t)seconds : (int64_t)seconds, (uint32_t)nanoseconds, true},
        castagnoli_crc32c(0, text, (size_t)(rest - text)),
        (uint32_t)digest_to_crc(&check)};
    return true;
}

struct stamp stamps_confirm(const struct stamp_line *line, const char *name,
                            const struct digest *digest)
{
    const bool is_its = line->stamp.is_set && digest->algorithm &&
                        finish_check(line->partial_check, name, digest) == line->check;
    return is_its ? line->stamp : (struct stamp){0};
}

void stamps_write(struct output *output, struct stamp stamp, const char *name,
                  const struct digest *digest)
{
    char text[80];
    const int length = snprintf(text, sizeof text, PREFIX "%" PRIu64 " %" PRId64 ".%09" PRIu32 " ",
                                stamp.size, stamp.seconds, stamp.nanoseconds);
    const uint32_t check = finish_check(castagnoli_crc32c(0, text, (size_t)length), name, digest);
    const struct digest value = digest_of_crc(&algorithm_crc32c, check);
    output_text(output, text);
    output_text(output, digest_format(&value, ENCODING_HEX).text);
}
