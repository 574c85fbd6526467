/*
 * Usage: hang [tick|spin]
 *
 * A program that never ends, for the simulator to catch. It waits for a wake-up that nobody sends,
 * perhaps beside a ticker, or it spins.
 */
#include "base/clock.h"
#include "base/thread.h"

#include <string.h>

static void do_nothing(void *unused)
{
    (void)unused;
}

int main(int argc, char **argv)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    static struct ticker ticker;
    const char *manner = argc > 1 ? argv[1] : "";
    if (strcmp(manner, "tick") == 0)
        ticker_start(&ticker, SECOND, do_nothing, NULL);
    for (;;) {
        pthread_mutex_lock(&lock);
        if (strcmp(manner, "spin") != 0)
            pthread_cond_wait(&never, &lock);
        pthread_mutex_unlock(&lock);
    }
}
