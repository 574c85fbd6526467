/* Making and waking workers, and timing their reads for the policy in depth.c. */
#include "engine/pool.h"

#include "base/clock.h"
#include "base/direct.h"
#include "base/io.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/resource.h>

/*
 * ---- The limit on threads
 *
 * No result may depend on -j, so extra threads must never use up descriptors or memory that a
 * single thread would have needed.
 */

/* Enough to fill a link with a latency of milliseconds. Their buffers take about 25 MiB. */
enum { MOST_THREADS_BY_DEFAULT = 64, MOST_THREADS = 1024 };

/* With a larger --buffer-size, fewer threads are started just to wait for storage. */
#define MOST_BUFFER_BYTES (32 * MIB)

/* With 64 KiB a lane, reads cost little, and the blocks of a round stay near the CPU. */
#define WIDE_BUFFER_BYTES (MOST_LANES * DIRECT_ALIGNMENT)

/* A path past PATH_MAX takes two descriptors to open, in the source as in each worker. */
enum { DESCRIPTORS_EACH = 2 };

/* A thread past the number of CPUs only waits for storage, and gains nothing by long reads. */
static size_t spare_buffer_size(const struct settings *settings)
{
    return settings->buffer_size / (settings->has_buffer_size ? 1 : 2);
}

/* Threads take at most a quarter of a limit on memory: the rest is for the work itself. */
static size_t threads_with_memory(size_t wanted, size_t buffer_size)
{
    struct rlimit space;
    struct rlimit data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
        (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY))
        return wanted;
    platform_use_one_heap();
    const uint64_t bytes = (uint64_t)MIN(space.rlim_cur, data.rlim_cur);
    return (size_t)MIN(wanted, bytes / 4 / (buffer_size + THREAD_STACK_BYTES));
}

/* The stress tests build with many. */
#ifndef ASSUMED_CPUS
#define ASSUMED_CPUS platform_cpu_count()
#endif

static void find_limits(struct pool *pool)
{
    const struct settings *settings = pool->settings;
    const size_t cpus = settings->jobs == 1 ? 1 : ASSUMED_CPUS;
    pool->cpus = settings->jobs > 0 ? cpus : MIN(cpus, MOST_CPUS);
    size_t limit = (size_t)MIN(settings->jobs, MOST_THREADS);
    if (limit == 0)
        limit = MAX(pool->cpus,
                    MIN(MOST_THREADS_BY_DEFAULT, MOST_BUFFER_BYTES / spare_buffer_size(settings)));
    limit = threads_with_memory(limit, settings->buffer_size);

    /* Lanes get the descriptors that the source and the threads leave, if memory is not short. */
    const size_t wide_workers = MIN(pool->cpus, MOST_CPUS);
    const size_t for_threads = (limit + 1) * DESCRIPTORS_EACH;
    const size_t spare = io_spare_descriptors(for_threads + wide_workers * (MOST_LANES - 1));
    pool->most_threads = MAX(MIN(spare, for_threads) / DESCRIPTORS_EACH, 2) - 1;
    pool->most_lanes = threads_with_memory(wide_workers, 2 * WIDE_BUFFER_BYTES) < wide_workers
                           ? 1
                           : 1 + (spare - MIN(spare, for_threads)) / wide_workers;
}

/*
 * ---- Buffers
 *
 * A direct read goes straight into its buffer's pages, and a device takes a few large pieces much
 * faster than many small ones. So those buffers are cut from huge pages, several from each.
 * Buffers are left to the process's exit: unmapping one would be 2% of a run on a small file.
 */

struct slab {
    struct slab *earlier;
    uint8_t *bytes;
    size_t room;
};

static bool add_slab(struct pool *pool, size_t least)
{
    const size_t page = pool->settings->direct ? 2 * MIB : 4 * KIB;
    const size_t size = ROUND_UP(least, page);
    struct slab *slab = malloc(sizeof *slab);
    uint8_t *bytes = slab ? aligned_alloc(page, size) : NULL;
    if (!bytes) {
        free(slab);
        return false;
    }
    if (pool->settings->direct) {
        platform_prefer_huge_pages(bytes, size);
        /* btrfs turns to the cache when a direct read meets a page that was never touched. */
        memset(bytes, 1, size);
    }
    *slab = (struct slab){pool->slab, bytes, size / least * least};
    pool->slab = slab;
    return true;
}

static bool take_buffer(struct pool *pool, struct buffer *buffer, size_t size)
{
    size = ROUND_UP(size, pool->settings->direct ? DIRECT_ALIGNMENT : 1);
    if ((!pool->slab || pool->slab->room < size) && !add_slab(pool, size))
        return false;
    pool->slab->room -= size;
    *buffer = (struct buffer){pool->slab->bytes + pool->slab->room, size};
    return true;
}

/* ---- Workers. An extra one is only for speed, so a lack of memory for it ends nothing. */

static struct worker *new_worker(struct pool *pool, struct scheduler *scheduler)
{
    struct worker *worker = aligned_alloc(_Alignof(struct worker), sizeof *worker);
    if (!worker)
        return NULL;
    *worker = (struct worker){.batch_size = 1,
                              .pool = pool,
                              .scheduler = scheduler,
                              .next = pool->workers,
                              .woken = PTHREAD_COND_INITIALIZER,
                              .lanes = {pool->settings, pool->is_stopping,
                                        .multibuffer.kernel_name = pool->settings->kernel}};
    const bool is_spare = pool->workers && pool->count >= pool->cpus;
    if (take_buffer(pool, &worker->lanes.buffer,
                    is_spare ? spare_buffer_size(pool->settings) : pool->settings->buffer_size))
        return worker;
    free(worker);
    return NULL;
}

bool pool_init(struct pool *pool, const struct settings *settings, const atomic_bool *is_stopping,
               struct scheduler *scheduler, void (*work)(struct worker *worker))
{
    *pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .count = 1,
                          .devices = settings->has_two_devices ? MOST_DEVICES : 1,
                          .width = 1,
                          .settings = settings,
                          .is_stopping = is_stopping,
                          .work = work};
    pool->workers = pool->main = new_worker(pool, scheduler);
    for (enum load load = 0; load < LOAD_KINDS; load++)
        depth_init(&pool->depths[load], load);
    pool->depths[LOAD_SEQUENTIAL].devices = pool->devices;
    return pool->main != NULL;
}

static void *run_thread(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    pool_lock(pool);
    pool->coming--;
    pool->work(worker);
    pool_unlock(pool);
    return NULL;
}

void pool_spawn(struct pool *pool)
{
    if (pool->count >= pool->most_threads)
        return;
    struct worker *worker = new_worker(pool, pool->main->scheduler);
    if (worker && thread_start(&worker->thread, run_thread, worker)) {
        pool->workers = worker;
        pool->count++;
        pool->coming++;
    } else {
        pool->most_threads = pool->count;
        free(worker);
    }
}

/* scheduler.c says why these assertions hold, and why the run therefore can't hang. */
void pool_sleep(struct pool *pool, struct worker *worker)
{
    assert(worker->lanes.count == 0);
    assert(pool->asleep + 1 < pool->count);
    pool->asleep++;
    worker->is_asleep = true;
    while (worker->is_asleep)
        pthread_cond_wait(&worker->woken, &pool->lock);
    pool->coming--;
    /* The count is taken afresh, so that this sleep is not mistaken for a wait for storage. */
    worker->block_count = platform_block_count(worker->block_count);
}

void pool_wake(struct pool *pool, struct worker *worker)
{
    worker->is_asleep = false;
    pool->asleep--;
    pool->coming++;
    pthread_cond_signal(&worker->woken);
}

/* The oldest have the largest buffers. The main thread comes last, as a read delays the source. */
struct worker *pool_best_sleeper(const struct pool *pool)
{
    struct worker *best = pool->main;
    for (struct worker *each = pool->workers; each != pool->main; each = each->next)
        best = each->is_asleep ? each : best;
    return best;
}

void pool_end(struct pool *pool)
{
    pool->is_ending = true;
    while (pool->asleep > 0)
        pool_wake(pool, pool_best_sleeper(pool));
}

void pool_join(struct pool *pool)
{
    while (pool->workers != pool->main) {
        struct worker *worker = pool->workers;
        pool->workers = worker->next;
        pthread_join(worker->thread, NULL);
        lanes_free(&worker->lanes);
        free(worker);
    }
}

/* ---- Lanes */

/* Lanes keep step, so their read-ahead comes in bursts, which the credit has to cover. */
#define FIRST_CREDIT ((int64_t)(10 * MILLISECOND))
#define MOST_CREDIT ((int64_t)(200 * MILLISECOND))
#define MOST_DEBT ((int64_t)(250 * MILLISECOND))

/* Finding the limits takes a fifth as long as a whole run on one small file. */
#define WORTH_WIDENING ((int64_t)(MILLISECOND / 50))

/*
 * Lanes earn credit by the time that hashing one file at a time would have taken, and waiting for
 * storage spends it. While there is only one lane, we are more wary, since a second may make a disk
 * seek at every turn: it earns a quarter as much, and a wait as long as a seek counts many times.
 */
static int64_t credit_for(const struct pool *pool, uint64_t saved, const struct sample *sample)
{
    enum { SEEK_WEIGHT = 25 };
    const uint64_t wait = sample->wait_time / MAX(sample->in_flight / MAX(pool->cpus, 1), 1);
    const uint64_t seek = wait - MIN(wait, 2 * MILLISECOND);
    return pool->width > 1 ? (int64_t)saved - (int64_t)wait
                           : (int64_t)(saved / 4) - (int64_t)(wait + SEEK_WEIGHT * seek);
}

/* Lanes that run into debt go back to one, and a larger debt keeps them there for a while. */
static void weigh_lanes(struct pool *pool, uint64_t saved, const struct sample *sample)
{
    const int64_t credit = pool->credit + credit_for(pool, saved, sample);
    pool->credit = MAX(MIN(credit, MOST_CREDIT), -MOST_DEBT);
    if (pool->credit < 0 && pool->width > 1) {
        pool->width = 1;
        pool->credit = -MOST_DEBT;
    } else if (pool->credit > (pool->width > 1 ? 0 : WORTH_WIDENING) && saved > 0) {
        if (pool->most_threads == 0)
            find_limits(pool);
        pool->credit += pool->width == 1 ? FIRST_CREDIT : 0;
        pool->width = MIN(2 * pool->width, pool->most_lanes);
    }
}

void pool_lend_buffer(struct pool *pool, struct worker *worker)
{
    struct buffer *buffer = &worker->lanes.wide_buffer;
    if (pool->width == 1 || buffer->bytes || pool->wide_buffers_lent >= MIN(pool->cpus, MOST_CPUS))
        return;
    if (pool->wide_buffer_count > 0)
        *buffer = pool->wide_buffers[--pool->wide_buffer_count];
    if (buffer->bytes || take_buffer(pool, buffer, WIDE_BUFFER_BYTES))
        pool->wide_buffers_lent++;
}

static void take_back_buffer(struct pool *pool, struct buffer *buffer)
{
    if (buffer->bytes) {
        pool->wide_buffers[pool->wide_buffer_count++] = *buffer;
        pool->wide_buffers_lent--;
        *buffer = (struct buffer){0};
    }
}

/* ---- Reads in flight */

void pool_begin_read(struct pool *pool, struct worker *worker, enum load load)
{
    pool->reading += worker->lanes.count == 0;
    worker->load = load;
    worker->sample = (struct sample){clock_now(), .in_flight = pool->reading};
}

void pool_lock_after_read(struct pool *pool, struct worker *worker)
{
    struct sample *sample = &worker->sample;
    const uint64_t cpu_time = clock_cpu_time();
    sample->cpu_time = cpu_time - worker->cpu_time;
    sample->end = clock_now();
    worker->cpu_time = cpu_time;
    /* Time off the CPU is a wait for storage only if the thread blocked, and wasn't preempted. */
    const uint64_t length = sample->end - sample->start;
    if (sample->cpu_time < length - length / 4) {
        const long block_count = platform_block_count(worker->block_count);
        sample->wait_time = block_count != worker->block_count ? length - sample->cpu_time : 0;
        worker->block_count = block_count;
    }
    pool_lock(pool);
}

static void end_sample(struct pool *pool, struct worker *worker, uint64_t work)
{
    struct depth *depth = &pool->depths[worker->load];
    struct sample *sample = &worker->sample;
    sample->work = work;
    /* Workers that a new depth wakes start one after another, so count at the end as well. */
    sample->in_flight = MAX(sample->in_flight, pool->reading);
    if (work > 0)
        weigh_lanes(pool, worker->lanes.time_alone, sample);
    worker->lanes.time_alone = 0;
    if (work == 0 || pool->width > 1 || !depth_add(depth, *sample))
        return;
    if (pool->most_threads == 0)
        find_limits(pool);
    depth_decide(depth, sample->end, pool->cpus, pool->most_threads);
}

void pool_end_read(struct pool *pool, struct worker *worker, uint64_t work)
{
    end_sample(pool, worker, work);
    if (worker->lanes.count > 0)
        pool_lend_buffer(pool, worker);
    else
        pool_end_flight(pool, worker);
}

void pool_end_flight(struct pool *pool, struct worker *worker)
{
    take_back_buffer(pool, &worker->lanes.wide_buffer);
    pool->reading--;
}
