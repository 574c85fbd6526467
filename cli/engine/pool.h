/*
 * The workers, their lock, and their permits to read.
 *
 * A worker needs a permit to touch the storage, and gets one while fewer are out than the depth
 * for its kind of load. It keeps its
 * permit from one block of a file to the next, so that a disk sees one stream. If the depth falls,
 * workers park in mid-file, and they get permits back before any new work does.
 *
 * Unless a function says otherwise, call it with the lock held.
 */
#ifndef ENGINE_POOL_H
#define ENGINE_POOL_H

#include "engine/depth.h"
#include "engine/file.h"
#include "engine/limits.h"

/* Two lines, because CPUs fetch them in pairs. */
enum { CACHE_PADDING = 128 };

/* Aligned, so that what a thread writes for each block is on cache lines of its own. */
struct worker {
    _Alignas(CACHE_PADDING) _Atomic uint64_t bytes_hashed;
    uint64_t next_tick;
    size_t batch_size;
    uint64_t next_position; /* just after its last batch */
    enum load load;
    uint64_t cpu_time;    /* of its thread, at the end of its last read */
    long blocks;          /* for platform_has_blocked() */
    struct sample sample; /* of the read that it is making */
    struct buffer buffer;
    struct file file;
    struct scheduler *scheduler;
    struct worker *next;
    pthread_t thread;
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t work;    /* idle workers wait for this */
    pthread_cond_t turn;    /* and those in mid-file for this */
    struct worker *workers; /* the main thread's is last */
    size_t count;
    size_t idle;
    size_t coming; /* woken or started, but not yet running */
    size_t reading;
    size_t parked[LOAD_KINDS];
    size_t waiting_for_turn;
    struct depth depths[LOAD_KINDS];
    struct limits limits; /* zeroed until they matter */
    struct buffers buffers;
    const struct settings *settings;
    void *(*run)(void *worker);
};

/* Before any lock. Makes the main thread's worker. New threads start in `run`. Fails without
 * memory. */
bool pool_init(struct pool *pool, const struct settings *settings, struct scheduler *scheduler,
               void *(*run)(void *worker));

/* Unlocked. Ends the pool, once its workers have been told to. */
void pool_join(struct pool *pool);

static inline void pool_lock(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
}

static inline void pool_unlock(struct pool *pool)
{
    pthread_mutex_unlock(&pool->lock);
}

/* Each worker calls it first. */
void pool_arrive(struct pool *pool);

void pool_idle(struct pool *pool, struct worker *worker);
void pool_wake_all(struct pool *pool);

/* There is work for one more. If no thread can start, the run goes on with those that it has. */
void pool_wake_or_spawn(struct pool *pool, bool may_spawn);

static inline bool pool_has_permit(const struct pool *pool, enum load load)
{
    return pool->reading + pool->parked[load] < pool->depths[load].now;
}

/* If nothing waits, one that is in the source or the report is using a CPU too. */
static inline bool pool_can_use_more(const struct pool *pool, enum load load)
{
    const struct depth *depth = &pool->depths[load];
    return depth->is_waiting || pool->count - pool->idle - pool->waiting_for_turn < depth->now;
}

/* Takes the lock, having noted the time: one of the clocks is a system call. */
void pool_lock_after_read(struct pool *pool, struct worker *worker);

/* Taking doesn't wait. Giving back, and going on, each end a sample of this much work. */
void pool_take_permit(struct pool *pool, struct worker *worker, enum load load);
void pool_give_permit(struct pool *pool, struct worker *worker, uint64_t work);
void pool_go_on(struct pool *pool, struct worker *worker, uint64_t work);

/* Starts the sample again, at a file's first block. It needs no lock. */
void pool_begin_file(struct worker *worker);

/* Returns once another worker has given back a permit. */
void pool_wait_for_turn(struct pool *pool, struct worker *worker);

#endif
