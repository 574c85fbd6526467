/* Starting a thread. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include "base/macros.h"

#include <pthread.h>
#include <stdbool.h>

/* Nothing recurses far, and the default of 8 MiB would not fit under a small `ulimit -v`. */
#define THREAD_STACK_BYTES (256 * KIB)

static inline bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool has_started = pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES) == 0 &&
                             pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

#endif
