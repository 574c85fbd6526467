/* Sum lines, verdict lines and error messages. */
#include "report/text.h"

#include "base/message.h"
#include "base/quote.h"

#include <inttypes.h>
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

static void write_digest(struct output *output, const struct settings *settings,
                         const struct job *job, const struct digest *digest)
{
    output_text(output, digest_format(digest, settings->encoding).text);
    if (job->request.range)
        output_format(output, ":%" PRIu64 "+%" PRIu64 "/%" PRIu64, job->request.range->start,
                      job->result.bytes, job->result.file_size);
}

static void write_line(struct output *output, const struct settings *settings,
                       const struct job *job, const struct digest *digest)
{
    const bool is_escaped =
        !settings->no_names && !settings->zero && quote_needs_escapes(job->name);
    void (*const write_name)(struct output *, const char *) =
        is_escaped ? quote_with_escapes : output_text;
    if (is_escaped)
        output_text(output, "\\");

    if (settings->no_names) {
        if (job->request.range && !digest->algorithm->writes_untagged)
            output_format(output, "%s = ", digest->algorithm->tag);
        write_digest(output, settings, job, digest);
    } else if (settings->tag || job->result.comparison || !digest->algorithm->writes_untagged) {
        output_text(output, digest->algorithm->tag);
        output_text(output, " (");
        write_name(output, job->name);
        output_text(output, ") = ");
        write_digest(output, settings, job, digest);
    } else {
        write_digest(output, settings, job, digest);
        output_text(output, settings->binary ? " *" : "  ");
        write_name(output, job->name);
    }
    output_end_record(output, terminator(settings));
}

void text_write_sums(struct output *output, const struct settings *settings, const struct job *job)
{
    if (settings->raw) {
        text_write_value(output, settings, &job->result.digest);
    } else if (job->result.comparison) {
        for (size_t i = 0; i < COMPARED_COUNT; i++)
            write_line(output, settings, job, &job->result.comparison->digests[i]);
    } else {
        write_line(output, settings, job, &job->result.digest);
    }
}

/* Scripts parse coreutils 9.1's form. A terminal must not be sent a name's escape codes. */
void text_write_verdict(struct output *output, bool is_terminal, const char *name,
                        const char *verdict)
{
    if (is_terminal) {
        quote_for_shell(output, name);
    } else if (strchr(name, '\n')) {
        output_text(output, "\\");
        quote_with_escapes(output, name);
    } else {
        output_text(output, name);
    }
    output_text(output, ": ");
    output_text(output, verdict);
    output_end_record(output, '\n');
}

void text_print_error(const char *name, size_t line, struct error error)
{
    struct output *output = message_begin(name);
    if (line > 0)
        output_format(output, "%zu: ", line);
    if (error.reason)
        output_text(output, error.reason);
    if (error.number != 0)
        output_format(output, "%s%s", error.reason ? ": " : "", strerror(error.number));
    message_end();
}
