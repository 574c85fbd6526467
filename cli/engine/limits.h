/* How many threads a run may have. */
#ifndef ENGINE_LIMITS_H
#define ENGINE_LIMITS_H

#include "base/macros.h"
#include "settings.h"

/* Nothing recurses, and the default of 8 MiB would not fit under a small `ulimit -v`. */
#define THREAD_STACK_BYTES (256 * KIB)

/* At least 1. It makes system calls, so ask only when a second thread is wanted. */
size_t limits_threads(const struct settings *settings);

#endif
