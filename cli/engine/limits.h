/* How many threads a run may have. */
#ifndef ENGINE_LIMITS_H
#define ENGINE_LIMITS_H

#include "base/thread.h"
#include "settings.h"

/* At least 1. It makes system calls, so ask only when a second thread is wanted. */
size_t limits_threads(const struct settings *settings);

#endif
