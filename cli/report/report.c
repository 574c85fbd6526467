/* What is said of each job, at the end of each manifest, and at the end of the run. */
#include "report/report.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/replacement.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

void report_init(struct report *report, const struct settings *settings, struct output *output,
                 struct update *update)
{
    *report =
        (struct report){printer_for(settings, output), settings, update, .start_time = clock_now()};
    progress_init(&report->progress, settings, &report->totals);
}

static bool is_silent(const struct report *report)
{
    return report->settings->verbosity == VERBOSITY_STATUS;
}

/* Every verdict comes through here. */
static void give(struct report *report, const struct verdict *verdict)
{
    report->totals.counts[verdict->outcome]++;
    print_verdict(&report->printer, verdict);
}

static void warn_count(uint64_t count, const char *one, const char *several)
{
    if (count > 0)
        message(NULL, "WARNING: %" PRIu64 " %s", count, count == 1 ? one : several);
}

/* ---- Files */

static struct verdict judge(const struct settings *settings, const struct job *job)
{
    static const enum outcome outcomes[] = {
        [STATUS_PENDING] = OUTCOME_UNREADABLE,    [STATUS_HASHED] = OUTCOME_MISMATCHED,
        [STATUS_WRONG_SIZE] = OUTCOME_MISMATCHED, [STATUS_MISSING] = OUTCOME_MISSING,
        [STATUS_UNREADABLE] = OUTCOME_UNREADABLE, [STATUS_UNVERIFIABLE] = OUTCOME_UNVERIFIABLE,
        [STATUS_OWN_OUTPUT] = OUTCOME_NONE,       [STATUS_COPY_FAILED] = OUTCOME_STOPPED,
        [STATUS_UNCHANGED] = OUTCOME_UNREADABLE};
    const struct result *result = &job->result;
    const struct hash_request *request = &job->request.hash;
    struct verdict verdict = {outcomes[result->status], job->name, .cause = result->error};
    if (result->status == STATUS_HASHED && request->goal != GOAL_VERIFY)
        verdict.outcome = OUTCOME_PRINTED;
    else if (result->status == STATUS_HASHED && !result->has_changed && result->hash.is_match)
        verdict.outcome = OUTCOME_MATCHED;
    else if (result->status == STATUS_MISSING && settings->ignore_missing)
        verdict.outcome = OUTCOME_IGNORED;
    else if (result->status == STATUS_COPY_FAILED)
        verdict.name = NULL; /* it is no fault of the input's */
    if (verdict.outcome == OUTCOME_MISMATCHED)
        verdict.stamp = stamp_evidence_of(job->request.stamp, result->stamp);
    if (verdict.outcome == OUTCOME_MISMATCHED || verdict.outcome == OUTCOME_MATCHED) {
        verdict.expected = &request->expected.digest;
        verdict.actual = result->status == STATUS_HASHED ? &result->hash.digest : NULL;
    }
    return verdict;
}

static void report_file(struct report *report, const struct job *job)
{
    const struct verdict verdict = judge(report->settings, job);
    const struct hash_result *hash = &job->result.hash;
    if (job->result.has_changed)
        message(job->name, "%s" CHANGED_TEXT,
                verdict.outcome == OUTCOME_PRINTED ? "warning: " : "");
    if (!is_silent(report))
        advise_before(&report->advice, job);
    give(report, &verdict);
    if (verdict.outcome == OUTCOME_PRINTED) {
        print_sums(&report->printer, job);
        for (size_t i = 0; i < hash->extra_count; i++)
            report->nanoseconds[i] += hash->extras[i].nanoseconds;
    }
    if (!is_silent(report))
        advise_after(&report->advice, report->settings, job, &verdict);
}

/* ---- The end of a manifest */

static uint64_t in_list(const struct report *report, enum outcome outcome)
{
    return report->totals.counts[outcome] - report->before_list.counts[outcome];
}

static bool has_verified(const struct report *report)
{
    return in_list(report, OUTCOME_MATCHED) + in_list(report, OUTCOME_ELSEWHERE) > 0;
}

static void summarise_list(const struct report *report, const char *name)
{
    warn_count(in_list(report, OUTCOME_MALFORMED), "line is improperly formatted",
               "lines are improperly formatted");
    warn_count(in_list(report, OUTCOME_MISSING) + in_list(report, OUTCOME_UNREADABLE),
               "listed file could not be read", "listed files could not be read");
    warn_count(in_list(report, OUTCOME_UNVERIFIABLE), "listed file could not be verified",
               "listed files could not be verified");
    warn_count(in_list(report, OUTCOME_MISMATCHED), "computed checksum did NOT match",
               "computed checksums did NOT match");
    if (report->settings->ignore_missing && !has_verified(report))
        message(name, "no file was verified");
}

static void end_list(struct report *report, struct verdict verdict)
{
    const bool is_whole = verdict.outcome == OUTCOME_LIST_END;
    const bool has_entries =
        report->totals.files > report->before_list.files || has_verified(report);
    if (is_whole && !has_entries)
        verdict.cause.reason = "no properly formatted checksum lines found";
    if (!has_verified(report))
        verdict.outcome = OUTCOME_BAD_LIST;
    give(report, &verdict);
    if (is_whole && has_entries && !is_silent(report)) {
        summarise_list(report, verdict.name);
        advise_on_list(&report->advice, report->settings, verdict.name);
    } else if (is_whole && report->advice.kind_of_list && !is_silent(report)) {
        message(verdict.name, "this looks like %s", report->advice.kind_of_list);
    }
    report->before_list = report->totals;
    advice_clear(&report->advice);
}

static void report_notice(struct report *report, const struct verdict *notice)
{
    if (notice->outcome == OUTCOME_MALFORMED)
        advice_note_malformed(&report->advice, notice->cause.reason);
    if (notice->outcome == OUTCOME_LINK && !report->first_link)
        report->first_link = xstrdup(notice->name);
    if (outcome_ends_list(notice->outcome))
        end_list(report, *notice);
    else
        give(report, notice);
}

/* ---- Updates */

static void report_change(struct report *report, struct verdict verdict)
{
    give(report, &verdict);
    if (verdict.outcome == OUTCOME_MODIFIED && output_flush(report->printer.output))
        update_confirm(report->update);
}

static void report_save(struct report *report, struct error failure)
{
    if (!error_is_set(failure))
        return;
    const char *name = report->settings->update;
    give(report, &(struct verdict){OUTCOME_STOPPED, name, .cause = failure});
    if (!failure.reason || !text_equals(failure.reason, REPLACEMENT_UNSYNCED_TEXT))
        message(name, "left as it was");
}

static void finish_update(struct report *report)
{
    const bool has_run = report_flush(report);
    for (struct verdict verdict;
         has_run && update_next_ending(report->update, &report->totals, &verdict);)
        report_change(report, verdict);
    report_save(report, update_save(report->update,
                                    report_flush(report) ? UPDATE_FINISHED : UPDATE_UNFINISHED));
    warn_count(
        report->totals.counts[OUTCOME_MISMATCHED],
        "file FAILED, and keeps its old sum; restore it, or take it as it is with --accept",
        "files FAILED, and keep their old sums; restore them, or take one as it is with --accept");
    const uint64_t *counts = report->totals.counts;
    if (has_run && totals_are_complete(&report->totals) &&
        counts[OUTCOME_NEW] + counts[OUTCOME_MODIFIED] + counts[OUTCOME_MOVED] +
                counts[OUTCOME_REMOVED] + counts[OUTCOME_MISMATCHED] ==
            0 &&
        report->settings->verbosity != VERBOSITY_QUIET && isatty(STDERR_FILENO))
        message(report->settings->update, "nothing changed");
}

/* ---- The run */

static bool has_stopped(const struct report *report)
{
    return report->totals.counts[OUTCOME_STOPPED] > 0 ||
           (report->update && report->update->has_failed);
}

void report_job(struct report *report, const struct job *job)
{
    struct totals *totals = &report->totals;
    if (has_stopped(report))
        return;
    if (report->printer.audience != FOR_SCRIPT)
        status_line_erase();
    if (job->kind == JOB_NOTICE) {
        report_notice(report, &job->notice);
        return;
    }
    totals->files++;
    totals->bytes += job->result.bytes;
    totals->unread_bytes += job->result.status == STATUS_UNCHANGED ? job->request.stamp.size : 0;
    if (report->update)
        report_change(report, update_judge(report->update, job));
    else
        report_file(report, job);
}

bool report_flush(struct report *report)
{
    if (!output_flush(report->printer.output) || has_stopped(report))
        return false;
    if (report->printer.audience != FOR_SCRIPT)
        progress_redraw(&report->progress);
    return true;
}

void report_interrupt(void *context, enum output_state state)
{
    struct report *report = context;
    const struct error failure =
        report->update ? update_save(report->update, UPDATE_UNFINISHED) : NO_ERROR;
    if (state == OUTPUT_BLOCKED)
        return;
    status_line_erase();
    report_save(report, failure);
    if (report->update && !error_is_set(failure) && isatty(STDERR_FILENO))
        message(report->settings->update,
                "the work so far is saved; run the same command to go on");
    progress_interrupt(&report->progress);
    if (report->settings->json)
        print_json_summary(&report->printer, &report->totals, report->start_time, false);
    if (report->settings->summary)
        print_summary(report->settings, &report->totals, report->start_time);
}

static void note_links(const struct report *report)
{
    const uint64_t count = report->totals.counts[OUTCOME_LINK];
    if (count > 0 && !is_silent(report) && (report->settings->audit || isatty(STDERR_FILENO)))
        message(report->first_link, "note: %" PRIu64 " symbolic %s; -L follows links", count,
                count == 1 ? "link was passed over, this one"
                           : "links were passed over, this one first");
}

void report_finish(struct report *report)
{
    const struct settings *settings = report->settings;
    const struct totals *totals = &report->totals;
    advice_clear(&report->advice);
    progress_stop(&report->progress);
    if (report->update)
        finish_update(report);
    if (settings->mode == MODE_COMPARE && totals->counts[OUTCOME_PRINTED] > 0)
        print_timings(report->nanoseconds, totals);
    note_links(report);
    free(report->first_link);
    if (!is_silent(report))
        warn_count(totals->counts[OUTCOME_UNLISTED], "file is not listed", "files are not listed");
    if (settings_verify(settings) && totals_are_complete(totals) && !totals_have_results(totals))
        give(report, &(struct verdict){OUTCOME_BAD_LIST,
                                       .cause.reason = "no input, so nothing was verified"});
    progress_finish(&report->progress);
}
