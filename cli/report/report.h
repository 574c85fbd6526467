/* The report: classifies each finished job, counts it, and says what there is to say of it. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/advice.h"
#include "report/progress.h"
#include "report/text.h"
#include "report/timings.h"
#include "report/totals.h"

struct report {
    const struct settings *settings;
    struct output *output;
    bool is_terminal;
    struct totals totals;
    struct totals before_manifest; /* the totals when the current manifest began */
    const char *hint;              /* the kind of list that its malformed lines look like */
    struct advice advice;
    struct timings timings;
    struct progress progress;
};

void report_init(struct report *report, const struct settings *settings, struct output *output);
void report_job(struct report *report, const struct job *job);

/* Follows each run of jobs. Returns false if the run must stop, because a write has failed. */
bool report_flush(struct report *report);

/* If progress shows, tell it several times a second. `total` is 0 while unknown. */
bool report_shows_progress(const struct report *report);
void report_progress(struct report *report, uint64_t done, uint64_t total);

/* Prints what ends a run. The totals are then final. */
void report_finish(struct report *report);

#endif
