/* Counts a run's files and bytes ahead of it, on a thread of its own, for the progress display. */
#ifndef SOURCE_CENSUS_H
#define SOURCE_CENSUS_H

#include "base/thread.h"
#include "settings.h"

#include <stdatomic.h>

/* Zero it to start. The counts may be read once it `is_complete`. */
struct census {
    struct settings settings;
    pthread_t thread;
    bool is_tried;
    bool is_started;
    atomic_bool is_stopping;
    atomic_bool is_complete;
    uint64_t files;
    uint64_t bytes;
};

/* Only the first call does anything. It never completes if a list can be read only once. */
void census_start(struct census *census, const struct settings *settings);
void census_stop(struct census *census);

#endif
