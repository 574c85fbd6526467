/* These are the forms that we write, exactly: far fewer than those that -c reads. */
#include "report/results.h"

#include "base/io.h"
#include "base/lines.h"
#include "manifest/marks.h"

#include <errno.h>
#include <fcntl.h>

/* Returns what follows a value and its range, if it has one; or null. */
static const char *skip_value(const char *text)
{
    const size_t length = strcspn(text, " :");
    if (digest_decode(text, length, &(struct digest){0}) == 0)
        return NULL;
    text += length;
    return *text == ':' ? text + 1 + strspn(text + 1, TEXT_DIGITS "+/") : text;
}

static bool is_value(const char *text)
{
    const char *rest = skip_value(text);
    return rest && *rest == '\0';
}

/* Returns what follows an algorithm's tag, or the whole text if it starts with none. */
static const char *skip_tag(const char *text)
{
    const size_t length = strcspn(text, " ");
    return algorithm_named(text, length) ? text + length : text;
}

/* `VALUE`, or `TAG = VALUE`. */
static bool is_nameless_sum(const char *text)
{
    const char *rest = skip_tag(text);
    return is_value(rest > text && text_starts_with(rest, " = ") ? rest + strlen(" = ") : text);
}

/* `TAG (name) = VALUE`. */
static bool is_tagged_sum(const char *text)
{
    const char *rest = skip_tag(text);
    if (rest == text || !text_starts_with(rest, " ("))
        return false;
    for (const char *sign; (sign = strstr(rest, ") = "));)
        rest = sign + strlen(") = ");
    return is_value(rest);
}

/* `VALUE  name`, or `VALUE *name`. */
static bool is_untagged_sum(const char *text)
{
    const char *prefix = algorithm_xxh3.prefix;
    const char *rest = skip_value(text_starts_with(text, prefix) ? text + strlen(prefix) : text);
    return rest && (text_starts_with(rest, "  ") || text_starts_with(rest, " *"));
}

static bool is_entry(const char *text)
{
    if (text_starts_with(text, UNREADABLE_MARK))
        return true;
    text += text_starts_with(text, LINK_MARK) ? strlen(LINK_MARK) : 0;
    text += *text == '\\';
    return is_tagged_sum(text) || is_untagged_sum(text);
}

/* These are all that -o's file can hold, since a run with any other verdict does not replace it. */
static bool is_verdict(const char *text)
{
    return text_ends_with(text, ": OK") || text_ends_with(text, ": FAILED") ||
           text_ends_with(text, ": FAILED modified");
}

enum record { RECORD_FOREIGN, RECORD_RESULT, RECORD_BEFORE_SUMMARY };

static enum record classify(const struct settings *settings, const char *text)
{
    const bool writes_no_names = settings->no_names || settings->mode == MODE_COMBINE;
    if (is_entry(text) || is_verdict(text) || (writes_no_names && is_nameless_sum(text)) ||
        text_starts_with(text, "{\"type\":\"summary\",\"success\":"))
        return RECORD_RESULT;
    return text_starts_with(text, "{\"type\":\"file\",\"name") ? RECORD_BEFORE_SUMMARY
                                                               : RECORD_FOREIGN;
}

static bool has_only_results(const struct settings *settings, const char *path, enum line_ends ends,
                             int *error)
{
    struct lines lines = {ends, .form = FORM_BYTES};
    struct line line = {0};
    enum line_status status = LINE_FAILED;
    enum record last = RECORD_RESULT;
    *error = lines_open(&lines, path) ? 0 : errno;
    while (*error == 0 && last != RECORD_FOREIGN &&
           (status = lines_next(&lines, &line)) == LINE_READY)
        last = classify(settings, line.text);
    *error = *error != 0 ? *error : line.error.number;
    if (!lines_close(&lines) && *error == 0)
        *error = errno;
    return status == LINE_END && last == RECORD_RESULT;
}

/* Returns an errno value, or 0. */
static int read_byte(const char *path, uint64_t offset, char *byte)
{
    const int fd = path_open(AT_FDCWD, path, O_RDONLY);
    const int error = fd >= 0 && io_read_at(fd, byte, 1, offset) >= 0 ? 0 : errno;
    io_discard(fd);
    return error;
}

bool results_fill(const struct settings *settings, const char *path, uint64_t size, int *error)
{
    *error = 0;
    if (size == 0 || (settings->raw && size == settings->algorithm->size))
        return true;
    /* Each record ends as the last one does. */
    char end = ' ';
    *error = read_byte(path, size - 1, &end);
    return (end == '\n' || end == '\0') &&
           has_only_results(settings, path, end == '\0' ? ENDS_NUL : ENDS_TEXT, error);
}
