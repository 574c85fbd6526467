#include "report/sums.h"

#include "base/quote.h"

#include <inttypes.h>

static char terminator(const struct settings *settings)
{
    return settings->zero ? '\0' : '\n';
}

void sums_write_value(struct output *output, const struct settings *settings,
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
    if (settings->mode == MODE_RANGE)
        output_format(output, ":%" PRIu64 "+%" PRIu64 "/%" PRIu64, settings->range_start,
                      job->bytes, job->file_size);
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
        write_digest(output, settings, job, digest);
    } else if (settings->tag || job->comparison || !digest->algorithm->is_crc) {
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

void sums_write(struct output *output, const struct settings *settings, const struct job *job)
{
    if (settings->raw) {
        sums_write_value(output, settings, &job->computed);
    } else if (job->comparison) {
        for (size_t i = 0; i < ALGORITHM_COUNT; i++)
            write_line(output, settings, job, &job->comparison->digests[i]);
    } else {
        write_line(output, settings, job, &job->computed);
    }
}
