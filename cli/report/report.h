/* The report: classifies each finished job, counts it, and says what there is to say of it. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/advice.h"
#include "report/progress.h"
#include "report/text.h"
#include "report/timings.h"
#include "update/update.h"

struct report {
    const struct settings *settings;
    struct output *output;
    struct update *update; /* null in other modes */
    enum audience audience;
    uint64_t start_time;
    struct totals totals;
    struct totals before_manifest; /* the totals when the current manifest began */
    const char *hint;              /* the kind of list that its malformed lines look like */
    struct advice advice;
    struct timings timings;
    struct progress progress;
};

void report_init(struct report *report, const struct settings *settings, struct output *output,
                 struct update *update);
void report_job(struct report *report, const struct job *job);

/* Follows each run of jobs. Returns false if the run must stop, because a write has failed. */
bool report_flush(struct report *report);

/* If it wants, tell it several times a second how many bytes are done. `total` is 0 if unknown. */
bool report_wants_ticks(const struct report *report);
void report_tick(struct report *report, uint64_t done, uint64_t total);

/* Prints what ends a run. The totals are then final. */
void report_finish(struct report *report);

/* Ends a run that a signal has cut short. */
void report_interrupt(struct report *report);

#endif
