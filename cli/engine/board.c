/* Choosing the next step, calling for help, and keeping time for the report. */
#include "engine/board.h"

#include "base/clock.h"
#include "base/interrupt.h"

/* Fewer cached small files than this would be done before a new thread had started. */
#define WORTH_A_THREAD MIN(RING_SLOTS / 2, 16)

enum step board_next_step(const struct scheduler *s, uint64_t *position)
{
    const struct ring *ring = &s->ring;
    const bool may_scatter = pool_has_permit(&s->pool, LOAD_SCATTERED);
    const bool may_stream = pool_has_permit(&s->pool, LOAD_SEQUENTIAL);
    if (may_scatter && s->listings.begun < s->listings.planned)
        return STEP_LIST;
    if (may_stream && s->shared && file_has_chunks(s->shared))
        return STEP_HELP;
    if (may_stream && s->stream == ring->head && !ring_has_running(ring))
        return STEP_STREAM;
    if (may_scatter && ring->queued < MIN(ring->tail, s->stream))
        return STEP_BATCH;
    /* One file at a time is read in order, unless even its chunks leave readers with nothing to do.
     */
    const bool may_share = !s->sharer || s->pool.depths[LOAD_SEQUENTIAL].is_waiting;
    return may_stream && ring_find_large(ring, may_share, position) ? STEP_LARGE : STEP_NONE;
}

void board_call_for_help(struct scheduler *s)
{
    const enum step step = board_next_step(s, &(uint64_t){0});
    if (step != STEP_NONE && pool_can_use_more(&s->pool, load_of(step)))
        pool_wake_or_spawn(&s->pool, step != STEP_BATCH || board_scattered(s)->is_waiting ||
                                         s->ring.tail - s->ring.queued >= WORTH_A_THREAD);
}

void board_lock(struct scheduler *s)
{
    pool_lock(&s->pool);
}

void board_unlock(struct scheduler *s)
{
    board_call_for_help(s);
    pool_unlock(&s->pool);
}

static void tick(struct scheduler *s)
{
    if (s->is_reporting)
        return;
    uint64_t done = 0;
    for (const struct worker *worker = s->pool.workers; worker; worker = worker->next)
        done += worker->bytes_hashed;
    const uint64_t total = s->is_source_spent ? ring_total_bytes(&s->ring) : 0;
    s->is_reporting = true;
    board_unlock(s);

    interrupt_lock_output();
    report_tick(s->report, done, total);
    interrupt_unlock_output();

    board_lock(s);
    s->is_reporting = false;
    if (ring_end_of_done(&s->ring) > s->ring.head) /* while this one was in the report */
        pool_wake_or_spawn(&s->pool, false);
}

bool board_count_bytes(struct worker *worker, uint64_t bytes)
{
    struct scheduler *s = worker->scheduler;
    if (s->has_ticks) {
        worker->bytes_hashed += bytes;
        const uint64_t now = clock_now();
        if (now >= worker->next_tick) {
            worker->next_tick = now + TICK_MILLISECONDS * MILLISECOND;
            board_lock(s);
            tick(s);
            board_unlock(s);
        }
    }
    return !s->is_stopping;
}
