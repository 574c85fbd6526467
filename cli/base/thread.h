/* Threads, and tickers: threads that call a function at regular intervals. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include "base/macros.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * A thread's stack. Nothing recurses far, and the default of 8 MiB would not fit under a small
 * `ulimit -v`.
 */
#define THREAD_STACK_BYTES (256 * KIB)

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Zeroed, it is stopped. */
struct ticker {
    void (*tick)(void *context);
    void *context;
    uint64_t interval; /* in nanoseconds */
    bool is_running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
};

/* The first tick comes after one interval. If no thread can start, there are no ticks. */
void ticker_start(struct ticker *ticker, uint64_t interval, void (*tick)(void *), void *context);

/* Waits for a tick that has begun. */
void ticker_stop(struct ticker *ticker);

#endif
