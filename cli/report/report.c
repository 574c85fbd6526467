/* What is said of each job, at the end of each manifest, and at the end of the run. */
#include "report/report.h"

#include "base/message.h"
#include "base/status_line.h"

#include <inttypes.h>
#include <unistd.h>

void report_init(struct report *report, const struct settings *settings, struct output *output)
{
    *report =
        (struct report){.settings = settings, .output = output, .is_terminal = isatty(output->fd)};
    progress_init(&report->progress, settings);
}

static bool is_silent(const struct report *report)
{
    return report->settings->verbosity == VERBOSITY_STATUS;
}

static uint64_t in_manifest(const struct report *report, enum outcome outcome)
{
    return report->totals.counts[outcome] - report->before_manifest.counts[outcome];
}

/* ---- Classifying */

static enum outcome classify_file(const struct settings *settings, const struct job *job)
{
    const struct hash_request *request = &job->request.hash;
    switch (job->result.status) {
    case STATUS_HASHED:
        if (request->goal != GOAL_VERIFY)
            return OUTCOME_PRINTED;
        return digest_equals(&request->expected, &job->result.digest) && !job->result.has_changed
                   ? OUTCOME_MATCHED
                   : OUTCOME_MISMATCHED;
    case STATUS_WRONG_SIZE:
        return OUTCOME_MISMATCHED;
    case STATUS_MISSING:
        return settings->ignore_missing ? OUTCOME_IGNORED : OUTCOME_UNREADABLE;
    case STATUS_UNVERIFIABLE:
        return OUTCOME_UNVERIFIABLE;
    case STATUS_OWN_OUTPUT:
        return OUTCOME_OTHER;
    case STATUS_COPY_FAILED:
        return OUTCOME_COPY_FAILED;
    default:
        return OUTCOME_UNREADABLE;
    }
}

static enum outcome classify(const struct report *report, const struct job *job)
{
    static const enum outcome of_notice[] = {
        [NOTICE_ERROR] = OUTCOME_ERROR,
        [NOTICE_NOTE] = OUTCOME_OTHER,
        [NOTICE_MALFORMED_LINE] = OUTCOME_MALFORMED,
        [NOTICE_UNLISTED] = OUTCOME_UNLISTED,
    };
    if (job->kind == JOB_FILE)
        return classify_file(report->settings, job);
    if (job->kind == JOB_NOTICE)
        return of_notice[job->notice.kind];
    return error_is_set(job->notice.error) || in_manifest(report, OUTCOME_MATCHED) == 0
               ? OUTCOME_BAD_MANIFEST
               : OUTCOME_OTHER;
}

/* ---- Files */

static void write_verdict(const struct report *report, const char *name, const char *verdict)
{
    if (settings_verify(report->settings) && !is_silent(report))
        text_write_verdict(report->output, report->is_terminal, name, verdict);
}

static void report_file(struct report *report, const struct job *job, enum outcome outcome)
{
    const struct settings *settings = report->settings;
    if (job->result.has_changed)
        message(job->name, "%sthe file changed while it was read",
                outcome == OUTCOME_PRINTED ? "warning: " : "");
    if (!is_silent(report))
        advise_on_file(&report->advice, job);
    switch (outcome) {
    case OUTCOME_PRINTED:
        text_write_sums(report->output, settings, job);
        if (job->result.comparison)
            timings_add(&report->timings, &job->result);
        break;
    case OUTCOME_MATCHED:
        report->advice.has_untagged_match |= job->request.is_untagged;
        if (settings->verbosity != VERBOSITY_QUIET)
            write_verdict(report, job->name, "OK");
        break;
    case OUTCOME_MISMATCHED:
        write_verdict(report, job->name, "FAILED");
        if (!is_silent(report))
            advise_on_mismatch(&report->advice, settings, job);
        break;
    case OUTCOME_UNREADABLE:
    case OUTCOME_UNVERIFIABLE:
        text_print_error(job->name, 0, job->result.error);
        write_verdict(report, job->name,
                      outcome == OUTCOME_UNREADABLE ? "FAILED open or read"
                                                    : "FAILED not verifiable");
        if (!is_silent(report))
            advise_on_error(&report->advice, settings, job);
        break;
    case OUTCOME_COPY_FAILED:
        text_print_error(NULL, 0, job->result.error); /* no fault of the input's */
        break;
    default:
        break;
    }
}

/* ---- Notices, and the ends of manifests */

static void report_malformed_line(struct report *report, const struct job *job)
{
    if (job->notice.error.reason)
        report->hint = job->notice.error.reason;
    if (report->settings->verbosity == VERBOSITY_WARN)
        message(job->name, "%zu: improperly formatted %s checksum line", job->notice.line,
                report->settings->algorithm->tag);
}

static void report_notice(struct report *report, const struct job *job)
{
    const struct notice *notice = &job->notice;
    if (notice->kind == NOTICE_ERROR)
        text_print_error(job->name, notice->line, notice->error);
    else if (notice->kind == NOTICE_UNLISTED)
        write_verdict(report, job->name, "NOT LISTED");
    else if (notice->kind != NOTICE_NOTE)
        report_malformed_line(report, job);
    else if (!is_silent(report))
        message(job->name, "note: %s", notice->error.reason);
}

static void warn_count(uint64_t count, const char *one, const char *several)
{
    if (count > 0)
        message(NULL, "WARNING: %" PRIu64 " %s", count, count == 1 ? one : several);
}

static void summarise_manifest(const struct report *report, const char *manifest)
{
    warn_count(in_manifest(report, OUTCOME_MALFORMED), "line is improperly formatted",
               "lines are improperly formatted");
    warn_count(in_manifest(report, OUTCOME_UNREADABLE), "listed file could not be read",
               "listed files could not be read");
    warn_count(in_manifest(report, OUTCOME_UNVERIFIABLE), "listed file could not be verified",
               "listed files could not be verified");
    warn_count(in_manifest(report, OUTCOME_MISMATCHED), "computed checksum did NOT match",
               "computed checksums did NOT match");
    if (report->settings->ignore_missing && in_manifest(report, OUTCOME_MATCHED) == 0)
        message(manifest, "no file was verified");
    advise_on_manifest(&report->advice, report->settings, manifest);
}

static void report_manifest_end(struct report *report, const struct job *job)
{
    if (error_is_set(job->notice.error)) {
        text_print_error(job->name, job->notice.line, job->notice.error);
    } else if (report->totals.files == report->before_manifest.files) {
        message(job->name, "no properly formatted checksum lines found");
        if (report->hint && !is_silent(report))
            message(job->name, "this looks like %s", report->hint);
    } else if (!is_silent(report)) {
        summarise_manifest(report, job->name);
    }
    report->before_manifest = report->totals;
    report->hint = NULL;
    advice_clear(&report->advice);
}

/* ---- The run */

void report_job(struct report *report, const struct job *job)
{
    struct totals *totals = &report->totals;
    if (totals->counts[OUTCOME_COPY_FAILED] > 0)
        return;
    const enum outcome outcome = classify(report, job);
    totals->counts[outcome]++;
    totals->files += job->kind == JOB_FILE;
    totals->bytes += job->result.bytes;

    if (report->is_terminal)
        status_line_erase();
    if (job->kind == JOB_FILE)
        report_file(report, job, outcome);
    else if (job->kind == JOB_NOTICE)
        report_notice(report, job);
    else
        report_manifest_end(report, job);
}

bool report_flush(struct report *report)
{
    if (!output_flush(report->output) || report->totals.counts[OUTCOME_COPY_FAILED] > 0)
        return false;
    if (report->is_terminal)
        progress_redraw(&report->progress);
    return true;
}

bool report_shows_progress(const struct report *report)
{
    return report->progress.style != PROGRESS_HIDDEN;
}

void report_progress(struct report *report, uint64_t done, uint64_t total)
{
    progress_update(&report->progress, done, total);
}

void report_finish(struct report *report)
{
    struct totals *totals = &report->totals;
    advice_clear(&report->advice);
    progress_finish(&report->progress, totals->bytes);
    if (report->timings.files > 0)
        timings_print(&report->timings);
    if (!is_silent(report))
        warn_count(totals->counts[OUTCOME_UNLISTED], "file is not listed", "files are not listed");
    if (settings_verify(report->settings) && totals_are_success(totals, false) &&
        totals->counts[OUTCOME_MATCHED] == 0) {
        message(NULL, "no input, so nothing was verified");
        totals->counts[OUTCOME_ERROR]++;
    }
}
