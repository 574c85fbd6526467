/* Starting, waking and parking workers, and timing their reads for the policy in depth.c. */
#include "engine/pool.h"

#include "base/clock.h"

#include <stdlib.h>

static void free_worker(struct worker *worker)
{
    file_free(&worker->file);
    free(worker);
}

static struct worker *new_worker(struct pool *pool, struct scheduler *scheduler)
{
    struct worker *worker = aligned_alloc(_Alignof(struct worker), sizeof *worker);
    if (!worker)
        return NULL;
    *worker = (struct worker){.batch_size = 1, .scheduler = scheduler, .next = pool->workers};
    file_init(&worker->file, pool->settings);
    if (buffers_take(&pool->buffers, &worker->buffer))
        return worker;
    free_worker(worker);
    return NULL;
}

bool pool_init(struct pool *pool, const struct settings *settings, struct scheduler *scheduler,
               void *(*run)(void *worker))
{
    *pool = (struct pool){PTHREAD_MUTEX_INITIALIZER,
                          PTHREAD_COND_INITIALIZER,
                          PTHREAD_COND_INITIALIZER,
                          .count = 1,
                          .coming = 1,
                          .settings = settings,
                          .run = run};
    buffers_init(&pool->buffers, settings->buffer_size, settings->direct);
    pool->workers = new_worker(pool, scheduler);
    for (enum load load = 0; load < LOAD_KINDS; load++)
        depth_init(&pool->depths[load], load);
    return pool->workers != NULL;
}

/*
 * Workers read each other's counts, so none is freed until all have stopped. The main thread's, and
 * the buffers, are left to the process's exit: unmapping one would be 2% of a run on a small file.
 */
void pool_join(struct pool *pool)
{
    pool_lock(pool);
    pool->limits = (struct limits){1, pool->count};
    pool_unlock(pool);
    for (const struct worker *worker = pool->workers; worker->next; worker = worker->next)
        pthread_join(worker->thread, NULL);
    for (struct worker *next; pool->workers->next; pool->workers = next) {
        next = pool->workers->next;
        free_worker(pool->workers);
    }
}

void pool_arrive(struct pool *pool)
{
    pool->coming -= pool->coming > 0;
}

/* To sleep here is not to wait for storage. */
static void sleep_until(struct pool *pool, struct worker *worker, pthread_cond_t *condition)
{
    pthread_cond_wait(condition, &pool->lock);
    worker->blocks = platform_block_count(worker->blocks);
}

void pool_idle(struct pool *pool, struct worker *worker)
{
    pool->idle++;
    sleep_until(pool, worker, &pool->work);
    pool->idle--;
    pool_arrive(pool);
}

void pool_wake_all(struct pool *pool)
{
    pthread_cond_broadcast(&pool->work);
}

/* One at a time: each that finds work calls for the next. */
void pool_wake_or_spawn(struct pool *pool, bool may_spawn)
{
    if (pool->coming > 0)
        return;
    if (pool->idle > 0) {
        pool->coming++;
        pthread_cond_signal(&pool->work);
        return;
    }
    if (!may_spawn || pool->count >= pool->limits.threads)
        return;
    struct worker *worker = new_worker(pool, pool->workers->scheduler);
    if (worker && thread_start(&worker->thread, pool->run, worker)) {
        pool->workers = worker;
        pool->count++;
        pool->coming++;
        return;
    }
    pool->limits.threads = pool->count;
    if (worker)
        free_worker(worker);
}

/* ---- Permits */

void pool_lock_after_read(struct pool *pool, struct worker *worker)
{
    struct sample *sample = &worker->sample;
    const uint64_t cpu_time = clock_cpu_time();
    sample->cpu_time = cpu_time - worker->cpu_time;
    sample->end = clock_now();
    worker->cpu_time = cpu_time;
    const uint64_t length = sample->end - sample->start;
    if (sample->cpu_time < length - length / 4) {
        const long blocks = platform_block_count(worker->blocks);
        sample->wait_time = blocks != worker->blocks ? length - sample->cpu_time : 0;
        worker->blocks = blocks;
    }
    pool_lock(pool);
}

static void end_sample(struct pool *pool, struct worker *worker, uint64_t work)
{
    struct depth *depth = &pool->depths[worker->load];
    struct sample *sample = &worker->sample;
    sample->work = work;
    /* Those that are woken by a new depth start one after another. */
    sample->in_flight = MAX(sample->in_flight, pool->reading);
    if (work == 0 || !depth_add(depth, *sample))
        return;
    if (pool->limits.threads == 0)
        pool->limits = limits_find(pool->settings);
    depth_decide(depth, sample->end, pool->limits.cpus, pool->limits.threads);
}

static void pass_turn(struct pool *pool)
{
    if (pool->waiting_for_turn > 0)
        pthread_cond_broadcast(&pool->turn);
}

void pool_wait_for_turn(struct pool *pool, struct worker *worker)
{
    pool->waiting_for_turn++;
    sleep_until(pool, worker, &pool->turn);
    pool->waiting_for_turn--;
}

void pool_take_permit(struct pool *pool, struct worker *worker, enum load load)
{
    pool->reading++;
    worker->load = load;
    worker->sample = (struct sample){clock_now(), .in_flight = pool->reading};
}

void pool_begin_file(struct worker *worker)
{
    worker->sample.start = clock_now();
    worker->sample.is_first = true;
}

void pool_give_permit(struct pool *pool, struct worker *worker, uint64_t work)
{
    end_sample(pool, worker, work);
    pool->reading--;
    pass_turn(pool);
}

void pool_go_on(struct pool *pool, struct worker *worker, uint64_t work)
{
    end_sample(pool, worker, work);
    const enum load load = worker->load;
    if (pool->reading < pool->depths[load].now && pool->parked[load] > 0)
        pass_turn(pool);
    pool->reading--;
    pool->parked[load]++;
    while (pool->reading >= pool->depths[load].now)
        pool_wait_for_turn(pool, worker);
    pool->parked[load]--;
    pool_take_permit(pool, worker, load);
}
