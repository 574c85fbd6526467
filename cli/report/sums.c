/* The lines of a run that prints sums. */
#include "report/print.h"

#include "base/clock.h"
#include "base/message.h"
#include "manifest/marks.h"
#include "manifest/sums.h"

#include <inttypes.h>
#include <stdio.h>

static void end_record(const struct printer *printer)
{
    output_end_record(printer->output, printer->settings->zero ? '\0' : '\n');
}

static enum name_form form_of(const struct printer *printer, const char *name)
{
    return name_form_for(name, printer->settings->zero, printer->audience != FOR_SCRIPT);
}

void print_value(const struct printer *printer, const struct digest *digest)
{
    if (printer->settings->raw) {
        output_bytes(printer->output, digest->bytes, digest->algorithm->size);
    } else {
        output_text(printer->output, digest_format(digest, printer->settings->encoding).text);
        end_record(printer);
    }
}

static void print_sum(const struct printer *printer, const struct job *job, const char *name,
                      const struct digest *digest)
{
    const struct settings *settings = printer->settings;
    const bool is_range = settings->has_range;
    char value[sizeof(struct digest_text) + 3 * sizeof "+18446744073709551615"];
    char *end = stpcpy(value, digest_format(digest, settings->encoding).text);
    if (is_range)
        (void)snprintf(end, sizeof value - (size_t)(end - value),
                       ":%" PRIu64 "+%" PRIu64 "/%" PRIu64, settings->range.start,
                       job->result.bytes, job->result.file_size);

    if (settings->no_names) {
        if (is_range && !digest->algorithm->writes_untagged)
            output_format(printer->output, "%s = ", digest->algorithm->tag);
        output_text(printer->output, value);
    } else {
        const bool is_tagged = settings->tag || job_hash_count(job) > 1 ||
                               !(digest->algorithm->writes_untagged || settings->untagged);
        const enum line_style untagged = settings->binary ? LINE_STARRED : LINE_TWO_SPACES;
        output_text(printer->output, job->request.is_link ? LINK_MARK : "");
        sums_write_line(printer->output, form_of(printer, name), is_tagged ? LINE_TAGGED : untagged,
                        name, digest->algorithm, value);
    }
    end_record(printer);
}

void print_sums(const struct printer *printer, const struct job *job, const char *name)
{
    for (size_t i = 0; i < job_hash_count(job); i++) {
        const struct digest *digest = &job_hash_result(job, i)->digest;
        if (printer->settings->raw)
            print_value(printer, digest);
        else
            print_sum(printer, job, name, digest);
    }
}

void print_unreadable(const struct printer *printer, const char *name)
{
    marks_write_unreadable(printer->output, form_of(printer, name), name);
    end_record(printer);
}

static void write_timings(struct output *output, const uint64_t *nanoseconds, uint64_t bytes)
{
    output_format(output, "%-9s %12s %10s %16s\n", "algorithm", "time (ms)", "GB/s",
                  "speed vs CRC32C");
    algorithm_set rest = algorithms_compared();
    for (size_t i = 0; rest != 0; i++) {
        const double time = (double)MAX(nanoseconds[i], 1);
        output_format(output, "%-9s %12.3f %10.2f %15.2fx\n", algorithm_take(&rest)->tag,
                      time / MILLISECOND, (double)bytes / time, (double)nanoseconds[0] / time);
    }
    output_format(output, "%" PRIu64 " bytes on one thread, reading excluded", bytes);
}

void print_timings(const uint64_t *nanoseconds, const struct totals *totals)
{
    struct output *output = message_begin_bare();
    /* With less, the clock's own cost and one stray interrupt would decide the ranking. */
    if (totals->bytes < MIB || totals->bytes / totals->counts[OUTCOME_PRINTED] < 4 * KIB)
        output_text(output, "The input is too small to time: that takes 1 MiB, in files of 4 KiB "
                            "on average. Try --benchmark.");
    else
        write_timings(output, nanoseconds, totals->bytes);
    message_end();
}
