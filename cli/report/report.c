/* What is said of each job, at the end of each manifest, and at the end of the run. */
#include "report/report.h"

#include "base/clock.h"
#include "base/message.h"
#include "report/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static enum audience audience_of(int fd)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if (!isatty(fd))
        return FOR_SCRIPT;
    return (no_color && *no_color) || (terminal && text_equals(terminal, "dumb"))
               ? FOR_TERMINAL
               : FOR_COLOR_TERMINAL;
}

void report_init(struct report *report, const struct settings *settings, struct output *output,
                 struct update *update)
{
    *report = (struct report){settings, output, update, audience_of(output->fd),
                              .start_time = clock_now()};
    progress_init(&report->progress, settings, &report->totals);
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
        return digest_equals(&request->expected.digest, &job->result.hash.digest) &&
                       !job->result.has_changed
                   ? OUTCOME_MATCHED
                   : OUTCOME_MISMATCHED;
    case STATUS_WRONG_SIZE:
        return OUTCOME_MISMATCHED;
    case STATUS_MISSING:
        return settings->ignore_missing ? OUTCOME_IGNORED : OUTCOME_MISSING;
    case STATUS_UNVERIFIABLE:
        return OUTCOME_UNVERIFIABLE;
    case STATUS_OWN_OUTPUT:
        return OUTCOME_OTHER;
    case STATUS_COPY_FAILED:
        return OUTCOME_STOPPED;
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
        [NOTICE_SKIPPED] = OUTCOME_SKIPPED,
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

static void write_verdict(const struct report *report, const char *name, const char *words)
{
    if (settings_verify(report->settings) && !is_silent(report))
        text_write_verdict(report->output, report->audience,
                           (struct verdict){name, words, .is_failure = !text_equals(words, "OK")});
}

static bool was_edited(const struct job *job)
{
    return job->request.stamp.is_set && job->result.stamp.is_set &&
           !stamp_matches(job->request.stamp, job->result.stamp);
}

static void report_file(struct report *report, const struct job *job, enum outcome outcome)
{
    const struct settings *settings = report->settings;
    if (job->result.has_changed)
        message(job->name, "%s" CHANGED_TEXT, outcome == OUTCOME_PRINTED ? "warning: " : "");
    if (!is_silent(report))
        advise_on_file(&report->advice, job);
    switch (outcome) {
    case OUTCOME_PRINTED:
        text_write_sums(report->output, settings, job);
        if (job->result.hash.extras)
            timings_add(&report->timings, &job->result);
        break;
    case OUTCOME_MATCHED:
        report->advice.has_untagged_match |= job->request.is_untagged;
        if (settings->verbosity != VERBOSITY_QUIET)
            write_verdict(report, job->name, "OK");
        break;
    case OUTCOME_MISMATCHED:
        write_verdict(report, job->name, was_edited(job) ? "FAILED modified" : "FAILED");
        if (!is_silent(report))
            advise_on_mismatch(&report->advice, settings, job);
        break;
    case OUTCOME_MISSING:
    case OUTCOME_UNREADABLE:
    case OUTCOME_UNVERIFIABLE:
        message_error(job->name, 0, job->result.error);
        write_verdict(report, job->name,
                      outcome != OUTCOME_UNVERIFIABLE ? "FAILED open or read"
                                                      : "FAILED not verifiable");
        if (!is_silent(report))
            advise_on_error(&report->advice, settings, job);
        break;
    case OUTCOME_STOPPED:
        message_error(NULL, 0, job->result.error); /* no fault of the input's */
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
        message_error(job->name, notice->line, notice->error);
    else if (notice->kind == NOTICE_UNLISTED)
        write_verdict(report, job->name, "NOT LISTED");
    else if (notice->kind == NOTICE_MALFORMED_LINE)
        report_malformed_line(report, job);
    else if (notice->kind == NOTICE_NOTE && !is_silent(report))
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
    warn_count(in_manifest(report, OUTCOME_MISSING) + in_manifest(report, OUTCOME_UNREADABLE),
               "listed file could not be read", "listed files could not be read");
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
        message_error(job->name, job->notice.line, job->notice.error);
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

/* ---- Updates */

static void report_change(struct report *report, struct change change)
{
    static const char *const words[OUTCOME_COUNT] = {
        [OUTCOME_NEW] = "NEW",           [OUTCOME_MODIFIED] = "MODIFIED",
        [OUTCOME_MOVED] = "MOVED from ", [OUTCOME_REMOVED] = "REMOVED",
        [OUTCOME_MISMATCHED] = "FAILED", [OUTCOME_MISSING] = "MISSING"};
    const bool is_failure = change.outcome >= FIRST_FAILING_OUTCOME;
    report->totals.counts[change.outcome]++;
    if (words[change.outcome] && (is_failure || report->settings->verbosity != VERBOSITY_QUIET))
        text_write_verdict(
            report->output, report->audience,
            (struct verdict){change.name, words[change.outcome], change.old_name, is_failure});
    if (error_is_set(change.error))
        message_error(change.name, 0, change.error);
}

static void note_save(struct report *report, bool is_saved)
{
    report->totals.counts[OUTCOME_STOPPED] += !is_saved;
}

static void finish_update(struct report *report)
{
    const bool is_finished = report_flush(report);
    report->update->has_unread =
        report->totals.counts[OUTCOME_UNREADABLE] + report->totals.counts[OUTCOME_ERROR] > 0;
    for (struct change change; is_finished && update_next_ending(report->update, &change);)
        report_change(report, change);
    note_save(report, update_save(report->update, is_finished));
    warn_count(
        report->totals.counts[OUTCOME_MISMATCHED],
        "file FAILED, and keeps its old sum; restore it or, to accept it, delete its line",
        "files FAILED, and keep their old sums; restore them or, to accept one, delete its line");
}

/* ---- The run */

void report_job(struct report *report, const struct job *job)
{
    struct totals *totals = &report->totals;
    if (totals->counts[OUTCOME_STOPPED] > 0)
        return;
    totals->files += job->kind == JOB_FILE;
    totals->bytes += job->result.bytes;
    totals->unread_bytes += job->result.status == STATUS_UNCHANGED ? job->request.stamp.size : 0;
    if (report->audience != FOR_SCRIPT)
        status_line_erase();
    if (report->update && job->kind == JOB_FILE) {
        report_change(report, update_apply(report->update, job));
        return;
    }

    const enum outcome outcome = classify(report, job);
    totals->counts[outcome]++;
    if (job->kind == JOB_FILE)
        report_file(report, job, outcome);
    else if (job->kind == JOB_NOTICE)
        report_notice(report, job);
    else
        report_manifest_end(report, job);
}

bool report_flush(struct report *report)
{
    if (!output_flush(report->output) || report->totals.counts[OUTCOME_STOPPED] > 0)
        return false;
    if (report->audience != FOR_SCRIPT)
        progress_redraw(&report->progress);
    return true;
}

bool report_wants_ticks(const struct report *report)
{
    return report->progress.style != PROGRESS_HIDDEN || report->update;
}

void report_tick(struct report *report, uint64_t done, uint64_t total)
{
    progress_update(&report->progress, done, total);
    if (report->update)
        note_save(report, update_save_if_due(report->update));
}

void report_interrupt(struct report *report)
{
    status_line_erase();
    if (report->update)
        update_save(report->update, false);
    if (report->settings->summary)
        summary_print(report->settings, &report->totals, report->start_time);
}

void report_finish(struct report *report)
{
    struct totals *totals = &report->totals;
    advice_clear(&report->advice);
    progress_stop(&report->progress);
    if (report->update)
        finish_update(report);
    if (report->timings.files > 0)
        timings_print(&report->timings);
    if (!is_silent(report))
        warn_count(totals->counts[OUTCOME_UNLISTED], "file is not listed", "files are not listed");
    if (settings_verify(report->settings) && totals_are_success(totals, false) &&
        totals->counts[OUTCOME_MATCHED] == 0) {
        message(NULL, "no input, so nothing was verified");
        totals->counts[OUTCOME_BAD_MANIFEST]++;
    }
    progress_finish(&report->progress);
}
