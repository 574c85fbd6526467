/* Taking files through their steps in file.h: small ones in batches, and large ones in chunks. */
#include "engine/reading.h"

#include "base/clock.h"

/*
 * Jobs move in batches, so that the lock and the output are not paid for with every small file. A
 * worker's batches grow while they are quick, so none holds the run up for long.
 */
enum { MOST_IN_A_BATCH = 32 };
#define QUICK_BATCH (MILLISECOND / 2)

/* Call it unlocked, between the reads of a large file. It may park. */
static void go_on(struct worker *worker, uint64_t work)
{
    pool_lock_after_read(&worker->scheduler->pool, worker);
    pool_go_on(&worker->scheduler->pool, worker, work);
    board_unlock(worker->scheduler);
}

/* Reads what is left of the worker's open file. Call it unlocked. */
static void read_rest(struct worker *worker)
{
    struct file *file = &worker->file;
    size_t bytes;
    do {
        /* A silent pipe must not freeze the progress display. */
        while (worker->scheduler->has_ticks && !file_is_ready(file, TICK_MILLISECONDS) &&
               board_count_bytes(worker, 0))
            continue;
        bytes = file_read_next(file, worker->buffer);
        if (bytes > 0 && file_shows_storage(file))
            go_on(worker, bytes);
    } while (bytes > 0 && board_count_bytes(worker, bytes));
}

/* A CRC's chunk is one read long: longer ones are no faster. */
uint64_t read_chunk(struct worker *worker, struct file *file)
{
    struct scheduler *s = worker->scheduler;
    struct chunk chunk;
    if (!file_claim(file, &chunk, worker->buffer.size))
        return 0;
    board_unlock(s);

    uint64_t bytes = file_read_chunk(file, &chunk, worker->buffer);
    while (board_count_bytes(worker, bytes) && bytes > 0 && chunk.offset < chunk.piece.end) {
        go_on(worker, bytes);
        bytes = file_read_chunk(file, &chunk, worker->buffer);
    }

    pool_lock_after_read(&s->pool, worker);
    worker->bytes_hashed += file_merge(file, &chunk);
    return bytes;
}

/* Reads the worker's open file in chunks, with the help of any idle threads. Call it unlocked. */
static void share_file(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    struct file *file = &worker->file;
    board_lock(s);
    while (file_has_chunks(file) && !s->is_stopping) {
        if (!s->sharer || s->sharer == worker) {
            s->sharer = worker;
            s->shared = file;
        }
        pool_go_on(&s->pool, worker, read_chunk(worker, file));
    }
    /* The next file may start as soon as this one's last chunk has been claimed. */
    if (s->sharer == worker) {
        s->sharer = NULL;
        s->shared = NULL;
    }
    if (file->chunks_out > 0) {
        pool_give_permit(&s->pool, worker, 0);
        board_call_for_help(s);
        while (file->chunks_out > 0)
            pool_wait_for_turn(&s->pool, worker);
        pool_take_permit(&s->pool, worker, LOAD_SEQUENTIAL);
    }
    board_unlock(s);
    file_end_chunks(file, worker->buffer);
}

/* Hashes the worker's open file, and closes it. Call it unlocked. */
static void finish_file(struct worker *worker)
{
    do {
        if (file_is_split(&worker->file))
            share_file(worker);
        read_rest(worker);
    } while (file_end_pass(&worker->file));
    file_close(&worker->file);
}

void run_deferred(struct worker *worker, uint64_t position)
{
    struct scheduler *s = worker->scheduler;
    struct ring *ring = &s->ring;
    struct job *job = ring_job(ring, position);
    struct hash_request *hash = &job->request.hash;
    const enum slot_state state = ring_state(ring, position);
    hash->hinted_part_size = s->last_part_size;
    hash->hint_use = state == SLOT_RETRY_AT_HEAD ? HINT_ALONE
                     : position == ring->head    ? HINT_ADDS
                                                 : HINT_REORDERS;
    job_reset(job);
    if (state == SLOT_WAIT_FOR_HEAD)
        ring_requeue(ring);
    if (state != SLOT_SEQUENTIAL && !s->sharer)
        s->sharer = worker;
    ring_set_state(ring, position, SLOT_RUNNING);
    board_unlock(s);

    if (file_open(&worker->file, job, true) == SLOT_RUNNING) {
        pool_begin_file(worker);
        finish_file(worker);
    }

    board_lock(s);
    if (s->sharer == worker)
        s->sharer = NULL;
    s->stream = state == SLOT_WAIT_FOR_HEAD ? NO_STREAM : s->stream;
    const bool may_yet_match = job->result.has_untried_sizes && hash->hint_use == HINT_REORDERS;
    ring_set_state(ring, position, may_yet_match ? SLOT_RETRY_AT_HEAD : SLOT_DONE);
    pool_give_permit(&s->pool, worker, 0);
}

/*
 * Claims a batch, and returns its size. On slow storage each worker goes along
 * a stretch of its own, as a file system may look up only one name at a time in each directory.
 */
static size_t claim_batch(struct worker *worker, uint64_t *first)
{
    struct scheduler *s = worker->scheduler;
    struct ring *ring = &s->ring;
    const uint64_t end = MIN(ring->tail, s->stream);
    const uint64_t next = worker->next_position;
    /* Batches shrink toward the end, so that the threads finish together. */
    const size_t most =
        (size_t)MIN((end - ring->queued) / (2 * board_scattered(s)->now) + 1, worker->batch_size);
    *first = ring->queued;
    if (board_scattered(s)->is_waiting && board_scattered(s)->now > 1) {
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

void run_batch(struct worker *worker)
{
    struct scheduler *s = worker->scheduler;
    uint64_t first;
    const size_t count = claim_batch(worker, &first);
    board_unlock(s);

    enum slot_state states[MOST_IN_A_BATCH] = {SLOT_QUEUED};
    uint64_t stream = NO_STREAM;
    uint64_t work = 0;
    for (size_t i = 0; i < count && stream == NO_STREAM && board_count_bytes(worker, 0); i++) {
        struct job *job = ring_job(&s->ring, first + i);
        states[i] = file_open(&worker->file, job, false);
        if (states[i] == SLOT_RUNNING) {
            finish_file(worker);
            states[i] = SLOT_DONE;
        }
        stream = states[i] == SLOT_WAIT_FOR_HEAD ? first + i : NO_STREAM;
        work += DEPTH_WORK_OF_A_CALL + job->result.bytes;
    }

    pool_lock_after_read(&s->pool, worker);
    s->stream = MIN(s->stream, stream);
    for (size_t i = 0; i < count; i++)
        ring_set_state(&s->ring, first + i, states[i]);
    pool_give_permit(&s->pool, worker, work);
    const bool is_quick = worker->sample.end - worker->sample.start < QUICK_BATCH;
    worker->batch_size = MIN(is_quick ? 2 * count : (count + 1) / 2, MOST_IN_A_BATCH);
}
