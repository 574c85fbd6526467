/*
 * How many threads and lanes a run may have. No result may depend on -j, so extra ones must never
 * use up descriptors or memory that a single thread would have needed.
 */
#ifndef ENGINE_LIMITS_H
#define ENGINE_LIMITS_H

#include "settings.h"

/* Memory is saturated long before this many copy from it. */
enum { MOST_CPUS = 32 };

struct limits {
    size_t cpus;
    size_t most_threads;
    size_t most_lanes; /* of one worker */
};

/* It takes system calls, so a short run never asks. */
struct limits limits_find(const struct settings *settings);

#endif
