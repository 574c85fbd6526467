/* What a worker does in each step. */
#include "engine/steps.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "source/walk.h"

/*
 * Jobs move in batches, so that the lock and the output are not paid for with every small file. A
 * worker's batches grow while they are quick, so none holds the run up for long.
 */
enum { MOST_IN_A_BATCH = 32 };
#define QUICK_BATCH (MILLISECOND / 2)

/* ---- Settling the lanes. Call these with the lock held. */

/* A file is shared only while it has pieces to take. */
static void offer_pieces(struct scheduler *s, struct file *file)
{
    if (!s->shared || s->shared == file)
        s->shared = file_has_pieces(file) ? file : NULL;
}

/* Returns whether the lane goes on. A CRC's piece is one read long: longer is no faster. */
static bool settle(struct worker *worker, struct lane *lane)
{
    struct scheduler *s = worker->scheduler;
    struct file *file = lane->file;
    if (lane->stage == LANE_ENDED) {
        s->stream = s->stream == file->position ? NO_STREAM : s->stream;
        ring_set_state(&s->ring, file->position, lane->state);
        lanes_release(&worker->lanes, file);
        return false;
    }
    if (lane->stage == LANE_HAS_READ_PIECE) {
        lanes_count_bytes(&worker->lanes, file_join_piece(file, &lane->reading));
        offer_pieces(s, file);
        if (file->pieces_out > 0)
            return false;
        lane->stage = LANE_NEEDS_PIECE;
    }
    if (lane->stage == LANE_NEEDS_PIECE) {
        const bool has_piece = file_take_piece(file, &lane->reading, worker->lanes.buffer.size);
        lane->stage = has_piece ? LANE_IN_PIECE : LANE_IN_ORDER;
        offer_pieces(s, file);
    }
    return true;
}

static void settle_lanes(struct worker *worker)
{
    struct lanes *lanes = &worker->lanes;
    size_t kept = 0;
    for (size_t i = 0; i < lanes->count; i++) {
        if (settle(worker, &lanes->items[i]))
            lanes->items[kept++] = lanes->items[i];
    }
    lanes->count = kept;
}

/* ---- The steps that use the storage. Each returns how much work it did. */

/* It takes only its share, if some CPUs have nothing to do. */
static uint64_t resume(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    struct lanes *lanes = &worker->lanes;
    const size_t share = 1 + (s->shelf.count - 1) / (1 + pool_idle_cpus(&s->pool));
    pool_lend_buffer(&s->pool, worker);
    shelf_take(&s->shelf, lanes, MIN(lanes->count + share, MAX(pool_room(&s->pool, worker), 1)));
    return 0;
}

static uint64_t help(struct worker *worker)
{
    struct lanes *lanes = &worker->lanes;
    lanes->items[lanes->count++] =
        (struct lane){worker->scheduler->shared, .stage = LANE_NEEDS_PIECE};
    return 0;
}

static uint64_t open_alone(struct worker *worker, uint64_t position)
{
    struct scheduler *s = worker->scheduler;
    struct ring *ring = &s->ring;
    struct job *job = ring_job(ring, position);
    const enum slot_state state = ring_state(ring, position);
    const struct history history = {s->part_size, .is_final = position == ring->head,
                                    .is_retry = state == SLOT_RETRY};
    job_reset(job);
    if (state == SLOT_STREAM)
        ring_requeue(ring);
    s->is_opening_split |= state == SLOT_PARALLEL;
    ring_set_state(ring, position, SLOT_RUNNING);
    scheduler_call_help_and_unlock(s);

    const enum slot_state new_state =
        lanes_start(&worker->lanes, (struct start){job, position, VISIT_ALONE, &history}, 1);

    pool_lock(&s->pool);
    s->is_opening_split &= state != SLOT_PARALLEL;
    if (state == SLOT_STREAM && new_state != SLOT_RUNNING)
        s->stream = NO_STREAM;
    ring_set_state(ring, position, new_state);
    return 0;
}

static uint64_t advance(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    const struct lane *lane = &worker->lanes.items[0];
    const size_t width = pool_width(&s->pool, worker);
    worker->sample.is_first =
        (lane->stage == LANE_IN_PIECE ? lane->reading.offset : lane->file->offset) == 0;
    scheduler_call_help_and_unlock(s);
    const uint64_t bytes = lanes_advance(&worker->lanes, width);
    pool_lock_after_read(&s->pool, worker);
    return bytes;
}

/*
 * Returns how many jobs it has taken. On slow storage each worker goes along a stretch of its
 * own, because a file system may look up only one name at a time in each directory.
 */
static size_t take_batch(struct worker *worker, size_t most, uint64_t *first)
{
    struct scheduler *s = worker->scheduler;
    struct ring *ring = &s->ring;
    const size_t depth = pool_depth(&s->pool, LOAD_SCATTERED);
    const uint64_t end = MIN(ring->tail, s->stream);
    const uint64_t next = worker->next_position;
    /* Batches shrink toward the end, so that the threads finish together. */
    most = (size_t)MIN((end - ring->queued) / (2 * depth) + 1, most);
    *first = ring->queued;
    if (pool_is_waiting(&s->pool, LOAD_SCATTERED) && depth > 1) {
        const bool can_go_on =
            next >= ring->queued && next < end && ring_state(ring, next) == SLOT_QUEUED;
        *first = can_go_on ? next : ring_find_gap(ring, end);
    }
    size_t count = 0;
    while (count < most && *first + count < end && ring_state(ring, *first + count) == SLOT_QUEUED)
        ring_set_state(ring, *first + count++, SLOT_RUNNING);
    ring_skip_tried(ring);
    worker->next_position = *first + count;
    return count;
}

static uint64_t run_batch(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    const struct history history = {.part_size = s->part_size};
    uint64_t first;
    pool_lend_buffer(&s->pool, worker);
    /* Lanes on the shelf still hold the descriptors that new ones would need. */
    const size_t most_lanes = s->shelf.count > 0 ? 0 : pool_room(&s->pool, worker);
    const size_t room = most_lanes > 1 ? most_lanes - worker->lanes.count : MOST_IN_A_BATCH;
    const size_t count = take_batch(worker, MIN(room, worker->batch_size), &first);
    scheduler_call_help_and_unlock(s);

    enum slot_state states[MOST_IN_A_BATCH] = {SLOT_QUEUED};
    uint64_t stream = NO_STREAM;
    uint64_t work = 0;
    for (size_t i = 0; i < count && stream == NO_STREAM && !s->queue.is_closed; i++) {
        struct job *job = ring_job(&s->ring, first + i);
        states[i] = lanes_start(
            &worker->lanes, (struct start){job, first + i, VISIT_IN_BATCH, &history}, most_lanes);
        stream = states[i] == SLOT_STREAM ? first + i : NO_STREAM;
        work += DEPTH_WORK_OF_A_CALL + job->result.bytes;
    }

    pool_lock_after_read(&s->pool, worker);
    s->stream = MIN(s->stream, stream);
    for (size_t i = 0; i < count; i++)
        ring_set_state(&s->ring, first + i, states[i]);
    const bool is_quick = worker->sample.end - worker->sample.start < QUICK_BATCH;
    worker->batch_size = MIN(is_quick ? 2 * count : (count + 1) / 2, MOST_IN_A_BATCH);
    return work;
}

static uint64_t list_directory(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    const size_t index = s->listings.begun++;
    scheduler_call_help_and_unlock(s);
    walk_list(s->listings.walk, index);
    pool_lock_after_read(&s->pool, worker);
    s->listings.ended++;
    return 2 * DEPTH_WORK_OF_A_CALL;
}

static uint64_t run_read(struct worker *worker, struct step step)
{
    switch (step.kind) {
    case STEP_RESUME:
        return resume(worker);
    case STEP_LIST:
        return list_directory(worker);
    case STEP_HELP:
        return help(worker);
    case STEP_OPEN:
        return open_alone(worker, step.position);
    case STEP_BATCH:
        return run_batch(worker);
    default:
        return advance(worker);
    }
}

void step_read(struct worker *worker, struct step step)
{
    struct pool *pool = &worker->scheduler->pool;
    pool_begin_read(pool, worker, step_load(step));
    const uint64_t work = run_read(worker, step);
    settle_lanes(worker);
    pool_end_read(pool, worker, work);
}

/* ---- The other steps */

void step_shelve(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    shelf_put(&s->shelf, &worker->lanes);
    pool_end_flight(&s->pool, worker);
}

void step_report(struct scheduler *s)
{
    struct ring *ring = &s->ring;
    const uint64_t first = ring->head;
    const uint64_t end = ring_end_of_done(ring);
    uint64_t part_size = s->part_size;
    s->is_reporting = true;
    scheduler_call_help_and_unlock(s);

    interrupt_lock_output();
    size_t memory = 0;
    uint64_t bytes = 0;
    for (uint64_t position = first; position < end; position++) {
        struct job *job = ring_job(ring, position);
        memory += job->storage_size;
        bytes += job->result.bytes;
        if (job->result.hash.matched_part_size > 0)
            part_size = job->result.hash.matched_part_size;
        report_job(s->report, job);
        job_clear(job);
    }
    const bool goes_on = report_flush(s->report);

    pool_lock(&s->pool);
    interrupt_unlock_output();
    s->is_reporting = false;
    if (!goes_on)
        s->queue.is_closed = true;
    s->part_size = part_size;
    ring->head = end;
    ring->memory -= memory;
    ring->bytes_reported += bytes;
}
