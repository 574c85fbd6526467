/* Starting threads and tickers. */
#include "base/thread.h"

#include "base/clock.h"

#include <errno.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool has_started = pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES) == 0 &&
                             pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

/* Returns false if the ticker was stopped meanwhile. */
static bool wait_for_tick(struct ticker *ticker)
{
    const uint64_t time = clock_read(CLOCK_REALTIME) + ticker->interval;
    const struct timespec deadline = {(time_t)(time / SECOND), (long)(time % SECOND)};
    pthread_mutex_lock(&ticker->lock);
    while (ticker->is_running &&
           pthread_cond_timedwait(&ticker->stopped, &ticker->lock, &deadline) != ETIMEDOUT)
        continue;
    const bool is_running = ticker->is_running;
    pthread_mutex_unlock(&ticker->lock);
    return is_running;
}

static void *keep_ticking(void *argument)
{
    struct ticker *ticker = argument;
    while (wait_for_tick(ticker))
        ticker->tick(ticker->context);
    return NULL;
}

void ticker_start(struct ticker *ticker, uint64_t interval, void (*tick)(void *), void *context)
{
    *ticker = (struct ticker){tick,
                              context,
                              interval,
                              .is_running = true,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .stopped = PTHREAD_COND_INITIALIZER};
    if (!thread_start(&ticker->thread, keep_ticking, ticker))
        ticker->is_running = false;
}

void ticker_stop(struct ticker *ticker)
{
    if (!ticker->is_running)
        return;
    pthread_mutex_lock(&ticker->lock);
    ticker->is_running = false;
    pthread_cond_signal(&ticker->stopped);
    pthread_mutex_unlock(&ticker->lock);
    pthread_join(ticker->thread, NULL);
}
