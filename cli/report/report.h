/* The report has each finished job judged, counts the verdict, and prints it. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/interrupt.h"
#include "report/advice.h"
#include "report/print.h"
#include "report/progress.h"
#include "report/tree_sum.h"
#include "update/update.h"

struct report {
    struct printer printer;
    const struct settings *settings;
    struct update *update; /* null in other modes */
    uint64_t start_time;
    struct totals totals;
    struct totals before_list; /* the totals when the current manifest began */
    struct advice advice;
    struct job original; /* of a pair, until its copy's comes */
    struct tree_sum tree;
    bool has_manifest;         /* at a signal, once the work is saved */
    struct error save_failure; /* at a signal */
    struct progress progress;
    uint64_t nanoseconds[ALGORITHM_COUNT]; /* of --compare */
};

void report_init(struct report *report, const struct settings *settings, struct output *output,
                 struct update *update);

/* It may take the job over, and leave it zeroed. */
void report_job(struct report *report, struct job *job);

/* Follows each run of jobs. Returns false if the run must stop, because a write has failed. */
bool report_flush(struct report *report);

/* Prints what ends a run. The totals are then final. */
void report_finish(struct report *report);

/*
 * These end a run that a signal has cut short. They are for interrupt_handle(), given the report.
 */
void report_save_work(void *context);
void report_last_words(void *context);

#endif
