/* Which outcomes each mode counts, and what it calls them. */
#include "report/summary.h"

#include "base/clock.h"
#include "base/message.h"

#include <inttypes.h>

#define OF(outcome) (UINT32_C(1) << OUTCOME_##outcome)
#define UNREADABLE (OF(UNREADABLE) | OF(ERROR))

struct count {
    const char *key;
    const char *words;
    uint32_t outcomes;
};

static const struct count *counts_of(const struct settings *settings)
{
    static const struct count summing[] = {{"files", "summed", OF(PRINTED)},
                                           {"unreadable", "unreadable", UNREADABLE | OF(MISSING)},
                                           {"skipped", "skipped", OF(SKIPPED)},
                                           {0}};
    static const struct count verifying[] = {{"ok", "OK", OF(MATCHED)},
                                             {"failed", "failed", OF(MISMATCHED)},
                                             {"missing", "missing", OF(MISSING) | OF(IGNORED)},
                                             {"unreadable", "unreadable", UNREADABLE},
                                             {"unverifiable", "not verifiable", OF(UNVERIFIABLE)},
                                             {"unlisted", "not listed", OF(UNLISTED)},
                                             {0}};
    static const struct count updating[] = {{"unchanged", "unchanged", OF(MATCHED)},
                                            {"new", "new", OF(NEW)},
                                            {"modified", "modified", OF(MODIFIED)},
                                            {"moved", "moved", OF(MOVED)},
                                            {"missing", "missing", OF(MISSING)},
                                            {"removed", "removed", OF(REMOVED)},
                                            {"failed", "failed", OF(MISMATCHED)},
                                            {"unreadable", "unreadable", UNREADABLE},
                                            {0}};
    return settings->mode == MODE_UPDATE ? updating
           : settings_verify(settings)   ? verifying
                                         : summing;
}

static uint64_t total_of(const struct totals *totals, const struct count *count)
{
    uint64_t total = 0;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        total += count->outcomes >> outcome & 1 ? totals->counts[outcome] : 0;
    return total;
}

void summary_print(const struct settings *settings, const struct totals *totals,
                   uint64_t start_time)
{
    struct output *line = message_begin(NULL);
    output_text(line, "summary:");
    for (const struct count *count = counts_of(settings); count->key; count++)
        output_format(line, " %s=%" PRIu64, count->key, total_of(totals, count));
    output_format(line, " bytes=%" PRIu64 " seconds=%.1f", totals->bytes,
                  (double)(clock_now() - start_time) / SECOND);
    message_end();
}

void summary_write_words(struct output *output, const struct settings *settings,
                         const struct totals *totals)
{
    bool is_first = true;
    for (const struct count *count = counts_of(settings); count->key; count++) {
        const uint64_t total = total_of(totals, count);
        if (total == 0)
            continue;
        const char *noun = total == 1 ? " file" : " files";
        output_format(output, "%s%" PRIu64 "%s %s", is_first ? "" : ", ", total,
                      is_first ? noun : "", count->words);
        is_first = false;
    }
    output_text(output, is_first ? "no files" : "");
}
