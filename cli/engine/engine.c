/*
 * The scheduler. Every thread, the main one too, runs work(): it takes the first step that applies,
 * and -j1 is that same loop alone. A step claims its work under the lock, and does it without.
 */
#include "engine/engine.h"

#include "base/clock.h"
#include "engine/crew.h"
#include "engine/ring.h"
#include "engine/split.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Jobs move in batches, so that the lock and the output are not paid for with every small file. */
enum { MOST_IN_A_BATCH = 32 };
#define REFILL_SLOTS MAX(RING_SLOTS / 8, 1)

/* Fewer small files than this are done before a thread has started. */
#define WORTH_A_THREAD MIN(RING_SLOTS / 2, 16)

#define PROGRESS_INTERVAL (50 * MILLISECOND)

struct engine {
    struct crew crew; /* first: steps get from a member's crew to the engine */
    struct source source;
    struct reporter reporter;
    uint64_t source_rests_until;   /* the head has reached this */
    const struct member *splitter; /* who has the one file that may be handing out ranges */
    struct split *split;           /* that file, once it is open */
    bool is_refilling;
    bool is_reporting;
    bool is_source_spent;
    struct ring ring;
    atomic_bool is_stopping; /* read after every block, so it lies far from the lock */
};

static struct engine *engine_of(const struct member *member)
{
    return (struct engine *)member->crew;
}

static bool report_finished(struct engine *engine)
{
    struct ring *ring = &engine->ring;
    const uint64_t first = ring->head;
    const uint64_t end = engine->is_reporting ? first : ring_end_of_done(ring);
    if (end == first)
        return false;
    engine->is_reporting = true;
    crew_unlock(&engine->crew);

    size_t name_bytes = 0;
    uint64_t bytes = 0;
    for (uint64_t position = first; position < end; position++) {
        struct job *job = ring_job(ring, position);
        engine->reporter.report(engine->reporter.context, job);
        name_bytes += strlen(job->name);
        bytes += job->bytes;
        job_clear(job);
    }
    if (!engine->reporter.flush(engine->reporter.context))
        engine->is_stopping = true;

    crew_lock(&engine->crew);
    engine->is_reporting = false;
    ring->head = end;
    ring->name_bytes -= name_bytes;
    ring->bytes_reported += bytes;
    return true;
}

struct haul {
    uint64_t tail;
    size_t name_bytes;
    enum pull last_pull;
    bool ends_in_barrier;
};

static struct haul pull_jobs(struct engine *engine, uint64_t first, bool may_wait)
{
    struct haul haul = {.tail = first};
    while (haul.tail - first < REFILL_SLOTS && haul.name_bytes < RING_NAME_BYTES / 2 &&
           !haul.ends_in_barrier) {
        struct job *job = ring_job(&engine->ring, haul.tail);
        haul.last_pull =
            engine->source.next(engine->source.context, may_wait && haul.tail == first, job);
        if (haul.last_pull != PULL_READY)
            break;
        haul.tail++;
        haul.name_bytes += strlen(job->name);
        haul.ends_in_barrier = job->is_barrier;
    }
    return haul;
}

static bool refill(struct engine *engine)
{
    struct ring *ring = &engine->ring;
    const uint64_t first = ring->tail;
    const bool is_empty = ring->head == first;
    if (engine->is_refilling || engine->is_source_spent ||
        ring->head < engine->source_rests_until || first - ring->head + REFILL_SLOTS > RING_SLOTS ||
        ring->name_bytes > RING_NAME_BYTES / 2)
        return false;
    engine->is_refilling = true;
    crew_unlock(&engine->crew);

    const struct haul haul = pull_jobs(engine, first, is_empty);

    crew_lock(&engine->crew);
    engine->is_refilling = false;
    ring->tail = haul.tail;
    ring->name_bytes += haul.name_bytes;
    engine->is_source_spent = haul.last_pull == PULL_END;
    if (haul.ends_in_barrier)
        engine->source_rests_until = ring->tail;
    else if (haul.last_pull == PULL_WOULD_WAIT)
        engine->source_rests_until = MIN(ring->head + 1, ring->tail);
    if (ring->tail - ring->unseen >= WORTH_A_THREAD)
        crew_recruit(&engine->crew);
    return true;
}

static bool hash_range(struct member *member, struct split *split)
{
    struct range range;
    if (!split || !split_take(split, &range))
        return false;
    if (split_has_ranges(split))
        crew_recruit(member->crew);
    crew_unlock(member->crew);

    split_hash(split->input, &range, &member->worker);

    crew_lock(member->crew);
    member->bytes_hashed += split_finish(split, &range);
    return true;
}

static bool try_batch(struct member *member)
{
    struct ring *ring = &engine_of(member)->ring;
    const uint64_t first = ring->unseen;
    const uint64_t waiting = ring->tail - first;
    if (waiting == 0)
        return false;
    /* Batches shrink toward the end, so that the threads finish together. */
    const size_t count = (size_t)MIN(waiting / (2 * member->crew->count) + 1, MOST_IN_A_BATCH);
    for (size_t i = 0; i < count; i++)
        ring_set_stage(ring, ring->unseen++, STAGE_UNSEEN);
    if (waiting - count >= WORTH_A_THREAD)
        crew_recruit(member->crew);
    crew_unlock(member->crew);

    enum stage stages[MOST_IN_A_BATCH];
    for (size_t i = 0; i < count; i++)
        stages[i] = task_try(&member->worker, ring_job(ring, first + i));

    crew_lock(member->crew);
    for (size_t i = 0; i < count; i++)
        ring_set_stage(ring, first + i, stages[i]);
    return true;
}

static void run_alone(struct member *member, uint64_t position)
{
    struct engine *engine = engine_of(member);
    struct ring *ring = &engine->ring;
    const enum stage stage = ring_stage(ring, position);
    ring_set_stage(ring, position, STAGE_UNSEEN);
    if (stage != STAGE_LONG)
        engine->splitter = member;
    uint64_t another;
    if (ring_find_large(ring, !engine->splitter, &another))
        crew_recruit(member->crew);
    crew_unlock(member->crew);

    task_run(&member->worker, ring_job(ring, position), stage);

    crew_lock(member->crew);
    if (engine->splitter == member)
        engine->splitter = NULL;
    ring_set_stage(ring, position, STAGE_DONE);
}

static bool run_in_turn(struct member *member)
{
    const struct engine *engine = engine_of(member);
    const struct ring *ring = &engine->ring;
    if (engine->splitter || ring->head == ring->unseen ||
        ring_stage(ring, ring->head) != STAGE_IN_TURN)
        return false;
    run_alone(member, ring->head);
    return true;
}

static bool run_large(struct member *member)
{
    const struct engine *engine = engine_of(member);
    uint64_t position;
    if (!ring_find_large(&engine->ring, !engine->splitter, &position))
        return false;
    run_alone(member, position);
    return true;
}

/* The worker's callback. The next file may start as soon as this one's last range is taken. */
static void share(struct worker *worker, struct split *split)
{
    struct member *member = (struct member *)worker;
    struct engine *engine = engine_of(member);
    crew_lock(member->crew);
    engine->split = split;
    while (hash_range(member, split))
        continue;
    engine->split = NULL;
    engine->splitter = NULL;
    crew_wake(member->crew);
    while (split->ranges_out > 0)
        crew_wait(member->crew);
    crew_unlock(member->crew);
}

static void show_progress(struct engine *engine)
{
    if (engine->is_reporting)
        return;
    const struct progress progress = {
        .done = crew_bytes_hashed(&engine->crew),
        .total = engine->is_source_spent ? ring_total_bytes(&engine->ring) : 0,
    };
    engine->is_reporting = true;
    crew_unlock(&engine->crew);
    engine->reporter.show_progress(engine->reporter.context, progress);
    crew_lock(&engine->crew);
    engine->is_reporting = false;
    crew_wake(&engine->crew);
}

/* The worker's callback. */
static bool advance(struct worker *worker, uint64_t bytes)
{
    struct member *member = (struct member *)worker;
    struct engine *engine = engine_of(member);
    if (worker->shows_progress) {
        member->bytes_hashed += bytes;
        const uint64_t now = clock_now();
        if (now >= member->next_progress) {
            member->next_progress = now + PROGRESS_INTERVAL;
            crew_lock(member->crew);
            show_progress(engine);
            crew_unlock(member->crew);
        }
    }
    return !engine->is_stopping;
}

static void work(struct member *member)
{
    struct engine *engine = engine_of(member);
    const struct ring *ring = &engine->ring;
    while (!engine->is_stopping && !(engine->is_source_spent && ring->head == ring->tail)) {
        if (report_finished(engine) || refill(engine) || hash_range(member, engine->split) ||
            run_in_turn(member) || try_batch(member) || run_large(member))
            crew_wake(member->crew);
        else
            crew_wait(member->crew);
    }
}

bool engine_run(const struct settings *settings, const struct surroundings *surroundings,
                struct source source, struct reporter reporter)
{
    /* Static, so that its slots start zeroed and cost nothing until they are used. */
    static struct engine engine;
    engine.source = source;
    engine.reporter = reporter;
    const struct worker model = {.settings = settings,
                                 .surroundings = surroundings,
                                 .shows_progress = reporter.show_progress != NULL,
                                 .advance = advance,
                                 .share = share};
    const bool has_run = crew_run(&engine.crew, &model, work);
    ring_clear(&engine.ring);
    return has_run;
}
