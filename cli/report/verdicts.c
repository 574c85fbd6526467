#include "report/verdicts.h"

#include "base/message.h"
#include "base/quote.h"
#include "report/trouble.h"

#include <string.h>
#include <unistd.h>

static bool is_silent(const struct verdicts *verdicts)
{
    return verdicts->settings->verbosity == VERBOSITY_STATUS;
}

/* Scripts parse coreutils 9.1's form. A terminal must not be sent a name's escape codes. */
static void write_verdict(const struct verdicts *verdicts, const char *name, const char *verdict)
{
    struct output *output = verdicts->output;
    if (is_silent(verdicts))
        return;
    if (verdicts->is_terminal) {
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

static void explain_mismatch(const struct settings *settings, const struct job *job)
{
    const struct digest *expected = &job->expected;
    const bool was_searched = expected->parts > 0 && settings->part_size == 0;
    if (settings->mode == MODE_EXPECT)
        message(job->name, "expected %s, computed %s",
                digest_format(expected, expected->encoding).text,
                digest_format(&job->computed, expected->encoding).text);
    if (was_searched)
        message(job->name, "either the data or the part size differs; if you know the size of the "
                           "upload's parts, give it with --part-size");
    else if (expected->parts != job->computed.parts)
        message(job->name,
                "--part-size does not cut it into the number of parts that the value has");
}

static void judge(struct verdicts *verdicts, const struct job *job)
{
    struct tally *tally = &verdicts->tally;
    if (digest_equals(&job->expected, &job->computed)) {
        tally->matched++;
        tally->has_untagged_match |= job->is_untagged;
        if (verdicts->settings->verbosity != VERBOSITY_QUIET)
            write_verdict(verdicts, job->name, "OK");
        return;
    }
    tally->mismatched++;
    if (job->is_untagged)
        tally->untagged_algorithm = job->expected.algorithm;
    write_verdict(verdicts, job->name, "FAILED");
    if (!is_silent(verdicts))
        explain_mismatch(verdicts->settings, job);
}

static void take_entry(struct verdicts *verdicts, const struct job *job)
{
    struct tally *tally = &verdicts->tally;
    tally->entries++;
    if (job->is_respelled && !tally->has_respelled && !is_silent(verdicts))
        message(job->name,
                "note: found by cutting trailing blanks or reading '\\' as '/', as later "
                "names may be; --strict forbids that");
    tally->has_respelled |= job->is_respelled;

    if (job->is_missing && verdicts->settings->ignore_missing)
        return;
    if (!trouble_is_set(job->trouble)) {
        judge(verdicts, job);
        return;
    }
    const bool is_unreadable = job->kind == JOB_INPUT;
    tally->unreadable += is_unreadable;
    tally->unverifiable += !is_unreadable;
    trouble_print(job);
    write_verdict(verdicts, job->name,
                  is_unreadable ? "FAILED open or read" : "FAILED not verifiable");
}

static void take_malformed_line(struct verdicts *verdicts, const struct job *job)
{
    struct tally *tally = &verdicts->tally;
    tally->malformed++;
    if (!tally->hint || (job->is_foreign && tally->foreign == 0))
        tally->hint = job->hint;
    tally->foreign += job->is_foreign;
    if (verdicts->settings->verbosity == VERBOSITY_WARN)
        message(job->name, "%zu: improperly formatted %s checksum line", job->line,
                verdicts->settings->algorithm->tag);
}

static void warn_count(size_t count, const char *one, const char *several)
{
    if (count > 0)
        message(NULL, "WARNING: %zu %s", count, count == 1 ? one : several);
}

/* A few failed CRCs are usually just that, and scripts expect no more than sha256sum says. */
static void name_suspect(const struct tally *tally, const char *manifest)
{
    const struct algorithm *algorithm = tally->untagged_algorithm;
    if (algorithm && algorithm->lookalike && !tally->has_untagged_match &&
        (!algorithm->is_crc || isatty(STDERR_FILENO)))
        message(manifest, "note: no untagged line matched as %s; they may be %s", algorithm->tag,
                algorithm->lookalike);
}

static void summarise(const struct verdicts *verdicts, const char *manifest)
{
    const struct tally *tally = &verdicts->tally;
    warn_count(tally->malformed, "line is improperly formatted", "lines are improperly formatted");
    warn_count(tally->unreadable, "listed file could not be read",
               "listed files could not be read");
    warn_count(tally->unverifiable, "listed file could not be verified",
               "listed files could not be verified");
    warn_count(tally->mismatched, "computed checksum did NOT match",
               "computed checksums did NOT match");
    if (verdicts->settings->ignore_missing && tally->matched == 0)
        message(manifest, "no file was verified");
    if (tally->foreign > 0)
        message(manifest, "some entries were not verified: they look like %s", tally->hint);
    name_suspect(tally, manifest);
}

static bool is_clean(const struct tally *tally, bool is_strict)
{
    return tally->matched > 0 && tally->mismatched == 0 && tally->unreadable == 0 &&
           tally->unverifiable == 0 && tally->foreign == 0 && !(is_strict && tally->malformed > 0);
}

static void end_manifest(struct verdicts *verdicts, const struct job *job)
{
    const struct tally *tally = &verdicts->tally;
    if (trouble_is_set(job->trouble)) {
        trouble_print(job);
    } else if (tally->entries == 0) {
        message(job->name, "no properly formatted checksum lines found");
        if (tally->hint && !is_silent(verdicts))
            message(job->name, "this looks like %s", tally->hint);
    } else if (!is_silent(verdicts)) {
        summarise(verdicts, job->name);
    }
    if (trouble_is_set(job->trouble) || !is_clean(tally, verdicts->settings->strict))
        verdicts->has_failed = true;
    verdicts->tally = (struct tally){0};
}

void verdicts_take(struct verdicts *verdicts, const struct job *job)
{
    if (job->kind == JOB_INPUT || job->kind == JOB_UNVERIFIABLE) {
        take_entry(verdicts, job);
    } else if (job->kind == JOB_MALFORMED_LINE) {
        take_malformed_line(verdicts, job);
    } else if (job->kind == JOB_MANIFEST_END) {
        end_manifest(verdicts, job);
    } else if (job->kind == JOB_UNLISTED) {
        verdicts->unlisted++;
        write_verdict(verdicts, job->name, "NOT LISTED");
    } else if (!is_silent(verdicts)) {
        message(job->name, "note: %s", job->trouble.reason);
    }
}

bool verdicts_finish(const struct verdicts *verdicts)
{
    if (verdicts->settings->mode == MODE_EXPECT)
        return is_clean(&verdicts->tally, false);
    if (!is_silent(verdicts))
        warn_count(verdicts->unlisted, "file is not listed", "files are not listed");
    return !verdicts->has_failed && verdicts->unlisted == 0;
}
