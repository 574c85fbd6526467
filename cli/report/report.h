/* The reporter: sends each job to the part that prints it, and knows how the run went. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/meter.h"
#include "report/timings.h"
#include "report/verdicts.h"

struct report {
    const struct settings *settings;
    struct output *output;
    bool is_terminal;
    struct verdicts verdicts;
    struct timings timings;
    struct meter meter;
    uint64_t jobs;
    uint64_t bytes;
    uint64_t results; /* sums, or verdicts on files that were read */
    bool has_failure; /* to read or list something */
    bool must_stop;
};

struct reporter report_start(struct report *report, const struct settings *settings,
                             struct output *output);

/* Prints what ends a run, and returns whether it succeeded. */
bool report_finish(struct report *report);

#endif
