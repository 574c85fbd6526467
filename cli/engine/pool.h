/*
 * The worker threads, their lock, and how many of them may be reading at once.
 *
 * A worker begins a read only while fewer are in flight than the depth for that kind of load
 * (depth.h). It goes straight on from one block of a file to the next, so that a disk sees one
 * stream. If the depth falls, workers park in mid-file, and they resume before any new work starts.
 *
 * Lanes are streams to the storage too. So workers get more than one only while it is hashing, not
 * reading, that holds the run back. Then the depth is simply the number of CPUs.
 *
 * Unless a function says otherwise, call it with the lock held.
 */
#ifndef ENGINE_POOL_H
#define ENGINE_POOL_H

#include "base/thread.h"
#include "engine/depth.h"
#include "engine/lanes.h"

/* Two lines, because CPUs fetch them in pairs. */
enum { CACHE_PADDING = 128 };

/* Memory is saturated long before this many copy from it. */
enum { MOST_CPUS = 32 };

/*
 * It is aligned, so that what a thread writes for each block is on cache lines of its own. That is
 * for machines with many cores: on two, a shared count of bytes was no slower.
 */
struct worker {
    _Alignas(CACHE_PADDING) struct lanes lanes;
    size_t batch_size;
    uint64_t next_position; /* just after its last batch */
    enum load load;
    uint64_t cpu_time;    /* of its thread, at the end of its last read */
    long block_count;     /* from platform_block_count() */
    struct sample sample; /* of the read that it is making */
    struct scheduler *scheduler;
    struct worker *next;
    pthread_t thread;
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work;   /* idle workers wait for this */
    pthread_cond_t read_ended; /* and those in mid-file for this */
    struct worker *workers;    /* the main thread's is last */
    size_t count;
    size_t idle;
    size_t coming; /* woken or started, but not yet running */
    size_t reading;
    size_t parked;
    struct depth depths[LOAD_KINDS];
    size_t width;   /* how many lanes a worker may advance */
    int64_t credit; /* how long reads may yet wait before it falls to one, in nanoseconds */
    size_t most_lanes;
    size_t wide_buffers_lent;
    size_t wide_buffer_count; /* of the spare ones */
    struct buffer wide_buffers[MOST_CPUS];
    size_t cpus;
    size_t most_threads; /* it takes system calls to find, so it is 0 until it matters */
    struct slab *slab;   /* the latest block of memory that buffers are cut from */
    const struct settings *settings;
    const atomic_bool *is_stopping;
    void *(*run)(void *worker);
};

/* Unlocked. Makes the main thread's worker; others start in `run`. Fails if a buffer won't fit. */
bool pool_init(struct pool *pool, const struct settings *settings, const atomic_bool *is_stopping,
               struct scheduler *scheduler, void *(*run)(void *worker));

/* Unlocked. Waits for the other workers to end, and frees them. */
void pool_join(struct pool *pool);

/* Each worker calls it first. */
void pool_arrive(struct pool *pool);

/* Sleeps until there may be work. */
void pool_idle(struct pool *pool, struct worker *worker);

/* These say that there is work for one more. If no thread can start, the run goes on without. */
void pool_wake(struct pool *pool);
void pool_wake_or_spawn(struct pool *pool);

static inline size_t pool_depth(const struct pool *pool, enum load load)
{
    return pool->width > 1 ? MIN(pool->cpus, pool->most_threads) : pool->depths[load].now;
}

static inline bool pool_is_waiting(const struct pool *pool, enum load load)
{
    return pool->width == 1 && pool->depths[load].is_waiting;
}

static inline bool pool_may_read(const struct pool *pool, enum load load)
{
    return pool->reading + (load == LOAD_SEQUENTIAL ? pool->parked : 0) < pool_depth(pool, load);
}

/* If reads don't wait, the CPUs are the limit, and a worker that isn't reading uses one too. */
static inline bool pool_can_use_more(const struct pool *pool, enum load load)
{
    return pool_is_waiting(pool, load) ||
           pool->count - pool->idle - pool->parked < pool_depth(pool, load);
}

/*
 * Several lanes need a wide buffer. This lends the worker one, if lanes are wide and one is left.
 */
void pool_lend_buffer(struct pool *pool, struct worker *worker);

/* How many lanes the worker may advance now. */
static inline size_t pool_width(const struct pool *pool, const struct worker *worker)
{
    return worker->lanes.wide_buffer.bytes ? pool->width : 1;
}

/* How many a batch may fill. On slow storage that is none, so files are read straight through. */
static inline size_t pool_room(const struct pool *pool, const struct worker *worker)
{
    if (pool_width(pool, worker) > 1)
        return pool->most_lanes;
    return pool->credit >= 0 ? 1 : 0;
}

/* Parks a worker that has lanes, while more reads are in flight than the depth allows. */
void pool_await_turn(struct pool *pool, struct worker *worker);

/*
 * Starts a read's clock. For a worker with no lanes, ask pool_may_read() first. One that has some
 * stays in flight from read to read.
 */
void pool_begin_read(struct pool *pool, struct worker *worker, enum load load);

/* Unlocked. Stops the clock, which takes a system call, and only then takes the lock. */
void pool_lock_after_read(struct pool *pool, struct worker *worker);

/* Ends a read, which did this much work. */
void pool_end_read(struct pool *pool, struct worker *worker, uint64_t work);

#endif
