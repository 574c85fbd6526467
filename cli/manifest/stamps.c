/* Reading and writing stamps. They are a stored format, which the manual describes. */
#include "manifest/stamps.h"

#include "base/size.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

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

/* Returns what follows the prefix, or null if the text doesn't start as a stamp does. */
static const char *find_fields(const char *text)
{
    const char *fields = text_starts_with(text, STAMP_PREFIX) ? text + strlen(STAMP_PREFIX) : "";
    return strspn(fields, TEXT_DIGITS) > 0 ? fields : NULL;
}

bool stamps_is_start(const char *text, bool has_stamps)
{
    return find_fields(text) || (has_stamps && text_starts_with(STAMP_PREFIX, text));
}

/* A stamp has three fields, one space apart, and the last is its check. */
bool stamps_run_on(const char *text)
{
    const char *fields = find_fields(text);
    const char *second = fields ? strchr(fields, ' ') : NULL;
    const char *third = second ? strchr(second + 1, ' ') : NULL;
    return third && (text_trimmed_length(third) > strlen(" 00000000") ||
                     (text_trimmed_length(third) > 1 && strchr(" *(", third[1])));
}

bool stamps_read(struct stamp_line *stamp, const char *text, size_t line)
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
    *stamp = (struct stamp_line){
        {size, is_negative ? -(int64_t)seconds : (int64_t)seconds, (uint32_t)nanoseconds, true},
        line,
        castagnoli_crc32c(0, text, (size_t)(rest - text)),
        (uint32_t)digest_to_crc(&check)};
    return true;
}

static bool passes_check(const void *context, const struct digest *value)
{
    const struct listed *entry = context;
    const struct stamp_line *line = entry->stamp_line;
    return finish_check(line->partial_check, entry->name, value) == line->check;
}

/* The check covers the algorithm's tag, so it also proves which one an untagged value is of. */
void stamps_attach(struct listed *entry)
{
    if (entry->stamp_line && entry->object.digest.algorithm && !entry->values &&
        guess_prove(&entry->object.digest, passes_check, entry))
        entry->stamp = entry->stamp_line->stamp;
}

bool stamps_are_in(const char *path, int *error)
{
    struct lines lines = {.ends = ENDS_TEXT};
    struct line line = {0};
    struct stamp_line stamp;
    bool is_found = false;
    *error = lines_open(&lines, path) ? 0 : errno;
    for (bool goes_on = *error == 0; goes_on && !is_found;) {
        const enum line_status status = lines_next(&lines, &line);
        is_found = stamps_read(&stamp, lines_skip_marks(line.text), line.number);
        /* It may be a manifest of -z, but none of those has two NULs in a row. */
        goes_on = status == LINE_HAS_NUL ||
                  (status == LINE_READY && (lines.ends != ENDS_NUL || line.length > 0));
        lines.ends = status == LINE_HAS_NUL ? ENDS_NUL : lines.ends;
        *error = line.error.number;
    }
    if (!lines_close(&lines) && *error == 0)
        *error = errno;
    return is_found;
}

void stamps_write(struct output *output, struct stamp stamp, const char *name,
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
