/* Where results go: standard output, standard error with --tee, or -o's file. */
#ifndef REPORT_DESTINATION_H
#define REPORT_DESTINATION_H

#include "base/output.h"
#include "report/replacement.h"
#include "settings.h"

struct destination {
    const char *name; /* for messages; null for a standard stream */
    struct output output;
    struct replacement replacement; /* zeroed if it is written directly */
};

struct outcome {
    bool is_success;
    bool has_results;
    bool is_complete; /* every input gave its result */
};

/* Both print their own messages. Opening also notes in `surroundings` what the run writes to. */
bool destination_open(struct destination *destination, const struct settings *settings,
                      struct surroundings *surroundings);

/* Closes standard output too. A file is replaced only by results that are complete. */
bool destination_close(struct destination *destination, struct outcome outcome);

#endif
