/* What each mode calls each outcome: in a file's line, and in the totals. */
#include "report/print.h"

#include "base/clock.h"
#include "base/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define OF(outcome) (UINT32_C(1) << OUTCOME_##outcome)

/* One of a mode's kinds of result. */
struct term {
    uint32_t outcomes;
    const char *key;   /* in --summary */
    const char *words; /* in the closing line */
    const char *label; /* in a file's line, or null if it gets none */
};

/* clang-format off */
static const struct term summing[] = {
    {OF(PRINTED),                              "files",      "summed",     NULL},
    {OF(UNREADABLE) | OF(ERROR) | OF(MISSING), "unreadable", "unreadable", NULL},
    {OF(SKIPPED),                              "skipped",    "skipped",    NULL},
    {0}};
static const struct term verifying[] = {
    {OF(MATCHED),                "ok",           "OK",             "OK"},
    {OF(MISMATCHED),             "failed",       "failed",         "FAILED"},
    {OF(MISSING) | OF(IGNORED),  "missing",      "missing",        "FAILED open or read"},
    {OF(UNREADABLE) | OF(ERROR), "unreadable",   "unreadable",     "FAILED open or read"},
    {OF(UNVERIFIABLE),           "unverifiable", "not verifiable", "FAILED not verifiable"},
    {OF(UNLISTED),               "unlisted",     "not listed",     "NOT LISTED"},
    {0}};
static const struct term updating[] = {
    {OF(MATCHED),                "unchanged",  "unchanged",  NULL},
    {OF(NEW),                    "new",        "new",        "NEW"},
    {OF(MODIFIED),               "modified",   "modified",   "MODIFIED"},
    {OF(MOVED),                  "moved",      "moved",      "MOVED from "},
    {OF(MISSING),                "missing",    "missing",    "MISSING"},
    {OF(REMOVED),                "removed",    "removed",    "REMOVED"},
    {OF(MISMATCHED),             "failed",     "failed",     "FAILED"},
    {OF(UNREADABLE) | OF(ERROR), "unreadable", "unreadable", NULL},
    {0}};
/* clang-format on */

static const struct term *terms_of(const struct settings *settings)
{
    if (settings->mode == MODE_UPDATE)
        return updating;
    return settings_verify(settings) ? verifying : summing;
}

struct printer printer_for(const struct settings *settings, struct output *output)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    const bool is_plain = (no_color && *no_color) || (terminal && text_equals(terminal, "dumb"));
    const enum audience if_terminal = is_plain ? FOR_TERMINAL : FOR_COLOR_TERMINAL;
    return (struct printer){settings, output, isatty(output->fd) ? if_terminal : FOR_SCRIPT};
}

/* ---- One verdict */

/* Scripts parse coreutils 9.1's form. A terminal must not be sent a name's escape codes. */
static void print_line(const struct printer *printer, const struct verdict *verdict,
                       const char *label)
{
    struct output *output = printer->output;
    const char *old_name = verdict->outcome == OUTCOME_MOVED ? verdict->old_name : "";
    const bool is_for_script = printer->audience == FOR_SCRIPT;
    const bool is_red =
        verdict->outcome >= FIRST_FAILING_OUTCOME && printer->audience == FOR_COLOR_TERMINAL;
    const bool is_escaped =
        is_for_script && (strchr(verdict->name, '\n') || strchr(old_name, '\n'));
    const enum name_form form = !is_for_script ? NAME_QUOTED : is_escaped ? NAME_ESCAPED : NAME_RAW;
    output_text(output, is_escaped ? "\\" : "");
    output_name_as(output, verdict->name, form);
    output_text(output, is_red ? ": \033[31m" : ": ");
    output_text(output, label);
    if (verdict->may_be_edit)
        output_text(output, " modified");
    output_text(output, is_red ? "\033[m" : "");
    if (*old_name)
        output_name_as(output, old_name, form);
    output_end_record(output, '\n');
}

static void print_message(const struct settings *settings, const struct verdict *verdict)
{
    const char *name = verdict->path ? verdict->path : verdict->name;
    if (verdict->outcome == OUTCOME_MALFORMED && settings->verbosity == VERBOSITY_WARN)
        message(name, "%zu: improperly formatted %s checksum line", verdict->line,
                settings->algorithm->tag);
    else if (verdict->outcome == OUTCOME_NOTE && settings->verbosity != VERBOSITY_STATUS)
        message(name, "note: %s", verdict->cause.reason);
    else if (verdict->outcome >= FIRST_FAILING_OUTCOME && error_is_set(verdict->cause))
        message_error(name, verdict->line, verdict->cause);
}

static void explain_mismatch(const struct settings *settings, const struct verdict *verdict)
{
    const struct digest *expected = verdict->expected;
    if (settings->mode == MODE_EXPECT && verdict->actual)
        message(verdict->name, "expected %s, computed %s",
                digest_format(expected, expected->encoding).text,
                digest_format(verdict->actual, expected->encoding).text);
    print_message(settings, verdict);
}

/* The term is null if the options hide the verdict. */
static void print_as_json(const struct printer *printer, const struct verdict *verdict,
                          const struct term *term)
{
    const struct settings *settings = printer->settings;
    const bool is_failing = verdict->outcome >= FIRST_FAILING_OUTCOME;
    if (term && term->key && (term->label || is_failing))
        print_json(printer->output, verdict, term->key);
    else if (is_failing && error_is_set(verdict->cause))
        print_json(printer->output, verdict, NULL);
    else if (verdict->outcome == OUTCOME_MALFORMED &&
             (settings->strict || settings->verbosity == VERBOSITY_WARN))
        print_json(printer->output,
                   &(struct verdict){.name = verdict->name,
                                     .line = verdict->line,
                                     .cause.reason = "improperly formatted checksum line"},
                   NULL);
}

void print_verdict(const struct printer *printer, const struct verdict *verdict)
{
    const enum verbosity verbosity = printer->settings->verbosity;
    const enum outcome outcome = verdict->outcome;
    const struct term *term = terms_of(printer->settings);
    while (term->key && !(term->outcomes >> outcome & 1))
        term++;
    const bool is_shown = outcome != OUTCOME_ERROR && outcome != OUTCOME_IGNORED &&
                          verbosity != VERBOSITY_STATUS &&
                          (verbosity != VERBOSITY_QUIET || outcome >= FIRST_FAILING_OUTCOME);
    /* As in sha256sum, an error comes before the file's line. A mismatch is explained after it. */
    if (outcome != OUTCOME_MISMATCHED)
        print_message(printer->settings, verdict);
    if (printer->settings->json)
        print_as_json(printer, verdict, is_shown ? term : NULL);
    else if (is_shown && term->label)
        print_line(printer, verdict, term->label);
    if (outcome == OUTCOME_MISMATCHED && is_shown)
        explain_mismatch(printer->settings, verdict);
}

/* ---- The totals */

static uint64_t total_of(const struct totals *totals, const struct term *term)
{
    uint64_t total = 0;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        total += term->outcomes >> outcome & 1 ? totals->counts[outcome] : 0;
    return total;
}

static void print_summary(const struct settings *settings, const struct totals *totals,
                          uint64_t start_time)
{
    struct output *line = message_begin(NULL);
    output_text(line, "summary:");
    for (const struct term *term = terms_of(settings); term->key; term++)
        output_format(line, " %s=%" PRIu64, term->key, total_of(totals, term));
    if (totals->counts[OUTCOME_MALFORMED] > 0)
        output_format(line, " malformed=%" PRIu64, totals->counts[OUTCOME_MALFORMED]);
    output_format(line, " bytes=%" PRIu64 " seconds=%.1f", totals->bytes,
                  (double)(clock_now() - start_time) / SECOND);
    message_end();
}

static void print_json_summary(const struct printer *printer, const struct totals *totals,
                               uint64_t start_time, bool is_success)
{
    struct output *line = printer->output;
    output_format(line, "{\"type\":\"summary\",\"success\":%s", is_success ? "true" : "false");
    for (const struct term *term = terms_of(printer->settings); term->key; term++)
        output_format(line, ",\"%s\":%" PRIu64, term->key, total_of(totals, term));
    if (totals->counts[OUTCOME_MALFORMED] > 0)
        output_format(line, ",\"malformed\":%" PRIu64, totals->counts[OUTCOME_MALFORMED]);
    output_format(line, ",\"bytes\":%" PRIu64 ",\"seconds\":%.1f}", totals->bytes,
                  (double)(clock_now() - start_time) / SECOND);
    output_end_record(line, '\n');
    output_flush(line);
}

/* A message that is lost fails the run, so the JSON comes last, when it can know that. */
void print_totals(const struct printer *printer, const struct totals *totals, uint64_t start_time,
                  bool is_success)
{
    if (printer->settings->summary)
        print_summary(printer->settings, totals, start_time);
    if (printer->settings->json)
        print_json_summary(printer, totals, start_time, is_success && message_all_delivered());
}

void write_counts(struct output *output, const struct settings *settings,
                  const struct totals *totals)
{
    bool is_first = true;
    for (const struct term *term = terms_of(settings); term->key; term++) {
        const uint64_t total = total_of(totals, term);
        if (total == 0)
            continue;
        const char *noun = total == 1 ? " file" : " files";
        output_format(output, "%s%" PRIu64 "%s %s", is_first ? "" : ", ", total,
                      is_first ? noun : "", term->words);
        is_first = false;
    }
    output_text(output, is_first ? "no files" : "");
}
