/* What -c and --expect say: a verdict for each file, and a summary for each manifest. */
#ifndef REPORT_VERDICTS_H
#define REPORT_VERDICTS_H

#include "base/output.h"
#include "job.h"
#include "settings.h"

/* Of the current manifest. */
struct tally {
    size_t entries;
    size_t matched;
    size_t mismatched;
    size_t unreadable;
    size_t unverifiable;
    size_t malformed;
    size_t foreign;
    const char *hint;
    bool has_respelled;
    bool has_untagged_match;
    const struct algorithm *untagged_algorithm; /* of the latest that did not */
};

/* Set the first three, and zero the rest. */
struct verdicts {
    const struct settings *settings;
    struct output *output;
    bool is_terminal;
    struct tally tally;
    size_t unlisted;
    bool has_failed;
};

/* Takes every kind of job but JOB_ERROR and JOB_SKIPPED. */
void verdicts_take(struct verdicts *verdicts, const struct job *job);

/* Returns whether everything was verified. */
bool verdicts_finish(const struct verdicts *verdicts);

#endif
