/* The threads of a run, the one lock that they share, and how many there may be. */
#ifndef ENGINE_CREW_H
#define ENGINE_CREW_H

#include "engine/worker.h"

#include <pthread.h>

/* Two lines, because CPUs fetch them in pairs. */
enum { CREW_PADDING = 128 };

/* Padded, so that what a thread writes for each block is on cache lines of its own. */
struct member {
    _Alignas(CREW_PADDING) struct worker worker; /* first: callbacks get from it to the member */
    struct crew *crew;
    struct member *next;
    pthread_t thread;
    _Atomic uint64_t bytes_hashed;
    uint64_t next_progress; /* a time */
};

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t change;
    void (*work)(struct member *member); /* entered and left with the lock held */
    const struct worker *model;
    struct member *members;
    size_t count;
    size_t limit; /* 0 until a second thread is wanted */
    size_t idle;
};

/* Runs `work` on this thread and on every recruit, until all have returned. Fails with errno. */
bool crew_run(struct crew *crew, const struct worker *model, void (*work)(struct member *member));

void crew_lock(struct crew *crew);
void crew_unlock(struct crew *crew);

/* The rest need the lock. */

void crew_wait(struct crew *crew);
void crew_wake(struct crew *crew);

/* There is work for one more thread: wakes the idle ones, or starts one if it may and can. */
void crew_recruit(struct crew *crew);

uint64_t crew_bytes_hashed(const struct crew *crew);

#endif
