/* How a run went. Each job has one outcome, and their counts alone decide the exit status. */
#ifndef REPORT_TOTALS_H
#define REPORT_TOTALS_H

#include <stdbool.h>
#include <stdint.h>

enum outcome {
    OUTCOME_PRINTED, /* a sum, or the whole answer of a mode that reads no file */
    OUTCOME_MATCHED,
    OUTCOME_NEW, /* these four are --update's */
    OUTCOME_MODIFIED,
    OUTCOME_MOVED,
    OUTCOME_REMOVED,
    OUTCOME_SKIPPED,   /* a link or a special file in a walk */
    OUTCOME_IGNORED,   /* a missing file, under --ignore-missing */
    OUTCOME_MALFORMED, /* a line of a manifest */
    OUTCOME_OTHER,     /* a note, the run's own output, or the end of a sound manifest */
    /* Each of the rest fails the run: */
    OUTCOME_MISMATCHED,
    OUTCOME_MISSING,
    OUTCOME_UNREADABLE,
    OUTCOME_UNVERIFIABLE,
    OUTCOME_UNLISTED,
    OUTCOME_BAD_MANIFEST, /* damaged, or with nothing in it that matched */
    OUTCOME_STOPPED,      /* --tee's copy or --update's manifest could not be written */
    OUTCOME_ERROR,
    OUTCOME_COUNT,
    FIRST_FAILING_OUTCOME = OUTCOME_MISMATCHED,
};

struct totals {
    uint64_t counts[OUTCOME_COUNT];
    uint64_t files; /* jobs that were files, whatever their outcome */
    uint64_t bytes;
    uint64_t unread_bytes; /* of files that matched their stamps */
};

/* Sums, and verdicts on files that were read. */
static inline bool totals_have_results(const struct totals *totals)
{
    const uint64_t *counts = totals->counts;
    return counts[OUTCOME_PRINTED] + counts[OUTCOME_MATCHED] + counts[OUTCOME_MISMATCHED] > 0;
}

/* Whether every input gave a result, be it a mismatch. */
static inline bool totals_are_complete(const struct totals *totals)
{
    for (enum outcome outcome = FIRST_FAILING_OUTCOME; outcome < OUTCOME_COUNT; outcome++) {
        if (outcome != OUTCOME_MISMATCHED && totals->counts[outcome] > 0)
            return false;
    }
    return true;
}

static inline bool totals_are_success(const struct totals *totals, bool is_strict)
{
    return totals_are_complete(totals) && totals->counts[OUTCOME_MISMATCHED] == 0 &&
           !(is_strict && totals->counts[OUTCOME_MALFORMED] > 0);
}

#endif
