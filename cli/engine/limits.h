/* How many threads a run may have. */
#ifndef ENGINE_LIMITS_H
#define ENGINE_LIMITS_H

#include "base/thread.h"
#include "settings.h"

struct limits {
    size_t cpus;
    size_t threads;
};

/* Each is at least 1. It makes system calls, so ask only when a second thread is wanted. */
struct limits limits_find(const struct settings *settings);

#endif
