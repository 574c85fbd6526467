/* Notes on the likely cause of a failure. Each is given once for a manifest, or for a run. */
#ifndef REPORT_ADVICE_H
#define REPORT_ADVICE_H

#include "source/job.h"

/* What the jobs of one manifest have shown so far. Zero it to start. */
struct advice {
    unsigned given; /* a bit for each note */
    char *first_missing;
    bool has_untagged_match;
    const struct algorithm *untagged_algorithm; /* of the latest untagged mismatch */
};

/* Before a file's line, whatever its outcome. */
void advise_on_file(struct advice *advice, const struct job *job);

/* After a file's line. */
void advise_on_mismatch(struct advice *advice, const struct settings *settings,
                        const struct job *job);
void advise_on_error(struct advice *advice, const struct settings *settings, const struct job *job);

void advise_on_manifest(const struct advice *advice, const struct settings *settings,
                        const char *manifest);

/* Makes it ready for the next manifest. */
void advice_clear(struct advice *advice);

#endif
