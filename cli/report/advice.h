/* Notes on the likely cause of a failure. Most are given once for a manifest, or for a run. */
#ifndef REPORT_ADVICE_H
#define REPORT_ADVICE_H

#include "source/job.h"

/* What the jobs of one manifest have shown so far. Zero it to start. */
struct advice {
    unsigned given; /* a bit for each note */
    char *first_missing;
    bool has_match;
    bool has_etag_match;
    bool has_etag_mismatch;
    bool has_assumed_match;
    const struct algorithm
        *assumed; /* for the latest value that nothing settled, and that differed */
};

/* Before and after a file's line. */
void advise_before(struct advice *advice, const struct job *job);
void advise_after(struct advice *advice, const struct settings *settings, const struct job *job,
                  const struct verdict *verdict);

void advise_on_list(struct advice *advice, const struct settings *settings, const char *name);

/* Makes it ready for the next manifest. */
void advice_clear(struct advice *advice);

#endif
