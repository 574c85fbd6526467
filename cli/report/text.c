/* Sum lines, verdict lines and error messages. */
#include "report/text.h"

#include "base/message.h"
#include "base/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static char terminator(const struct settings *settings)
{
    return settings->zero ? '\0' : '\n';
}

void text_write_value(struct output *output, const struct settings *settings,
                      const struct digest *digest)
{
    if (settings->raw) {
        output_bytes(output, digest->bytes, digest->algorithm->size);
    } else {
        output_text(output, digest_format(digest, settings->encoding).text);
        output_end_record(output, terminator(settings));
    }
}

void text_write_line(struct output *output, enum line_style style, bool escapes, const char *name,
                     const struct algorithm *algorithm, const char *value)
{
    static const char *const separators[] = {
        [LINE_TWO_SPACES] = "  ", [LINE_STARRED] = " *", [LINE_ONE_SPACE] = " "};
    const bool is_escaped = escapes && name_needs_escapes(name);
    void (*const write_name)(struct output *, const char *) =
        is_escaped ? output_escaped : output_text;
    if (is_escaped)
        output_text(output, "\\");

    const bool would_seem_marked = style == LINE_ONE_SPACE && (name[0] == ' ' || name[0] == '*');
    if (style == LINE_TAGGED || !algorithm->writes_untagged || would_seem_marked) {
        output_text(output, algorithm->tag);
        output_text(output, " (");
        write_name(output, name);
        output_text(output, ") = ");
        output_text(output, value);
    } else {
        output_text(output, value);
        output_text(output, separators[style]);
        write_name(output, name);
    }
}

static void write_sum(struct output *output, const struct settings *settings, const struct job *job,
                      const struct digest *digest)
{
    const struct range *range = job->request.range;
    char value[sizeof(struct digest_text) + 3 * sizeof "+18446744073709551615"];
    char *end = stpcpy(value, digest_format(digest, settings->encoding).text);
    if (range)
        (void)snprintf(end, sizeof value - (size_t)(end - value),
                       ":%" PRIu64 "+%" PRIu64 "/%" PRIu64, range->start, job->result.bytes,
                       job->result.file_size);

    if (settings->no_names) {
        if (range && !digest->algorithm->writes_untagged)
            output_format(output, "%s = ", digest->algorithm->tag);
        output_text(output, value);
    } else {
        const enum line_style style = settings->tag || job->result.hash.extras ? LINE_TAGGED
                                      : settings->binary                       ? LINE_STARRED
                                                                               : LINE_TWO_SPACES;
        text_write_line(output, style, !settings->zero, job->name, digest->algorithm, value);
    }
    output_end_record(output, terminator(settings));
}

void text_write_sums(struct output *output, const struct settings *settings, const struct job *job)
{
    if (settings->raw) {
        text_write_value(output, settings, &job->result.hash.digest);
    } else if (job->result.hash.extras) {
        for (size_t i = 0; i < job->result.hash.extra_count; i++)
            write_sum(output, settings, job, &job->result.hash.extras[i].digest);
    } else {
        write_sum(output, settings, job, &job->result.hash.digest);
    }
}

/* Scripts parse coreutils 9.1's form. A terminal must not be sent a name's escape codes. */
void text_write_verdict(struct output *output, enum audience audience, struct verdict verdict)
{
    const bool is_red = verdict.is_failure && audience == FOR_COLOR_TERMINAL;
    const bool is_escaped =
        audience == FOR_SCRIPT &&
        (strchr(verdict.name, '\n') || (verdict.other_name && strchr(verdict.other_name, '\n')));
    void (*const write_name)(struct output *, const char *) = audience != FOR_SCRIPT ? output_name
                                                              : is_escaped ? output_escaped
                                                                           : output_text;
    if (is_escaped)
        output_text(output, "\\");
    write_name(output, verdict.name);
    output_text(output, is_red ? ": \033[31m" : ": ");
    output_text(output, verdict.words);
    if (is_red)
        output_text(output, "\033[m");
    if (verdict.other_name)
        write_name(output, verdict.other_name);
    output_end_record(output, '\n');
}
