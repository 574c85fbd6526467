/*
 * The worker threads, their lock, and how many of them may be reading at once.
 *
 * A worker begins a read only while fewer are in flight than the depth for that kind of load
 * (depth.h). It goes straight on from one block of a file to the next, so that a disk sees one
 * stream. If the depth falls, workers park in mid-file, and they resume before any new work starts.
 *
 * Unless a function says otherwise, call it with the lock held.
 */
#ifndef ENGINE_POOL_H
#define ENGINE_POOL_H

#include "base/thread.h"
#include "engine/depth.h"
#include "engine/file.h"

/* Two lines, because CPUs fetch them in pairs. */
enum { CACHE_PADDING = 128 };

/*
 * It is aligned, so that what a thread writes for each block is on cache lines of its own. It keeps
 * its buffer and its file from job to job: allocating them anew made small files 4 times slower.
 */
struct worker {
    _Alignas(CACHE_PADDING) _Atomic uint64_t bytes_read; /* for the progress display */
    size_t batch_size;
    uint64_t next_position; /* just after its last batch */
    enum load load;
    uint64_t cpu_time;    /* of its thread, at the end of its last read */
    long block_count;     /* from platform_block_count() */
    struct sample sample; /* of the read that it is making */
    struct buffer buffer;
    struct scheduler *scheduler;
    struct worker *next;
    pthread_t thread;
    struct file file;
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
    size_t parked[LOAD_KINDS];
    size_t awaiting_read;
    struct depth depths[LOAD_KINDS];
    size_t cpus;
    size_t most_threads; /* it takes system calls to find, so it is 0 until it matters */
    struct slab *slab;   /* the latest block of memory that buffers are cut from */
    const struct settings *settings;
    void *(*run)(void *worker);
};

/* Unlocked. Makes the main thread's worker; others start in `run`. Fails if a buffer won't fit. */
bool pool_init(struct pool *pool, const struct settings *settings, struct scheduler *scheduler,
               void *(*run)(void *worker));

/* Unlocked. Waits for the other workers to end, and frees them. */
void pool_join(struct pool *pool);

/* Each worker calls it first. */
void pool_arrive(struct pool *pool);

/* Sleeps until there may be work. */
void pool_idle(struct pool *pool, struct worker *worker);

/* These say that there is work for one more. If no thread can start, the run goes on without. */
void pool_wake(struct pool *pool);
void pool_wake_or_spawn(struct pool *pool);

static inline bool pool_may_read(const struct pool *pool, enum load load)
{
    return pool->reading + pool->parked[load] < pool->depths[load].now;
}

/* If reads don't wait, the CPUs are the limit, and a worker that isn't reading uses one too. */
static inline bool pool_can_use_more(const struct pool *pool, enum load load)
{
    const struct depth *depth = &pool->depths[load];
    return depth->is_waiting || pool->count - pool->idle - pool->awaiting_read < depth->now;
}

/* Counts a read as in flight, and starts its clock. It does not wait: ask pool_may_read() first. */
void pool_begin_read(struct pool *pool, struct worker *worker, enum load load);

/* Unlocked. Restarts the clock at a file's first block, so that opening the file isn't timed. */
void pool_begin_file(struct worker *worker);

/* Unlocked. Stops the clock, which takes a system call, and only then takes the lock. */
void pool_lock_after_read(struct pool *pool, struct worker *worker);

/* Ends a read, which did this much work. The second then begins another, and may park for it. */
void pool_end_read(struct pool *pool, struct worker *worker, uint64_t work);
void pool_next_read(struct pool *pool, struct worker *worker, uint64_t work);

/* Returns once another worker has ended a read. */
void pool_await_read(struct pool *pool, struct worker *worker);

#endif
