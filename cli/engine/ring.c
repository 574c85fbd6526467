/* Searches over the ring of jobs. */
#include "engine/ring.h"

#include "engine/depth.h"

uint64_t ring_end_of_done(const struct ring *ring)
{
    uint64_t end = ring->head;
    while (end < ring->queued && ring_state(ring, end) == SLOT_DONE)
        end++;
    return end;
}

bool ring_has_running(const struct ring *ring)
{
    for (uint64_t position = ring->head; position < ring->tail; position++) {
        if (ring_state(ring, position) == SLOT_RUNNING)
            return true;
    }
    return false;
}

void ring_requeue(struct ring *ring)
{
    for (uint64_t position = ring->head + 1; position < ring->tail; position++) {
        if (ring_state(ring, position) != SLOT_QUEUED) {
            job_reset(ring_job(ring, position));
            ring_set_state(ring, position, SLOT_QUEUED);
        }
    }
    ring->queued = ring->head + 1;
}

void ring_skip_tried(struct ring *ring)
{
    while (ring->queued < ring->tail && ring_state(ring, ring->queued) != SLOT_QUEUED)
        ring->queued++;
}

uint64_t ring_find_gap(const struct ring *ring, uint64_t end)
{
    uint64_t middle = ring->queued;
    uint64_t longest = 0;
    for (uint64_t start = ring->queued, position = start; position <= end; position++) {
        if (position < end && ring_state(ring, position) == SLOT_QUEUED)
            continue;
        if (position > start &&
            (start == ring->head || ring_state(ring, start - 1) != SLOT_RUNNING))
            return start;
        if (position - start > longest) {
            longest = position - start;
            middle = start + longest / 2;
        }
        start = position + 1;
    }
    return middle;
}

bool ring_find_large(const struct ring *ring, bool may_split, uint64_t *position)
{
    for (*position = ring->head; ring->deferred > 0 && *position < ring->queued; ++*position) {
        const enum slot_state state = ring_state(ring, *position);
        if (state == SLOT_STREAM)
            break;
        if (state == SLOT_SEQUENTIAL || (state == SLOT_PARALLEL && may_split) ||
            (state == SLOT_RETRY && *position == ring->head))
            return true;
    }
    return false;
}

bool ring_find_on_idle_device(const struct ring *ring, uint64_t *position)
{
    bool is_busy[MOST_DEVICES] = {false};
    for (*position = ring->head; ring->deferred > 0 && *position < ring->queued; ++*position) {
        const enum slot_state state = ring_state(ring, *position);
        const uint8_t device = ring->devices[*position & (ring->slots - 1)];
        if ((state == SLOT_PARALLEL || state == SLOT_SEQUENTIAL) && !is_busy[device])
            return true;
        is_busy[device] |= state == SLOT_RUNNING;
    }
    return false;
}

static bool has_lane_work(struct ring *ring, uint64_t end)
{
    for (uint64_t position = 0; position < end; position++) {
        const struct job *job = ring_job(ring, position);
        const struct algorithm *algorithm =
            job->kind == JOB_FILE ? job->request.hash.expected.digest.algorithm : NULL;
        if (algorithm && algorithm->blocks)
            return true;
    }
    return false;
}

void ring_publish(struct ring *ring, uint64_t end, size_t memory)
{
    if (ring->tail == 0 && has_lane_work(ring, end))
        ring->slots = RING_WIDE_SLOTS;
    for (; ring->tail < end; ring->tail++) {
        ring->devices[ring->tail & (ring->slots - 1)] =
            ring_job(ring, ring->tail)->role == ROLE_COPY;
        ring_set_state(ring, ring->tail, SLOT_QUEUED);
    }
    ring->memory += memory;
}

uint64_t ring_total_bytes(struct ring *ring)
{
    uint64_t total = ring->bytes_reported;
    for (uint64_t position = ring->head; position < ring->tail; position++) {
        const struct job *job = ring_job(ring, position);
        const bool is_done = ring_state(ring, position) == SLOT_DONE;
        const uint64_t bytes = is_done ? job->result.bytes : job->planned_bytes;
        if (bytes == 0 && !is_done && job->kind == JOB_FILE)
            return 0;
        total += bytes;
    }
    return total;
}

void ring_clear(struct ring *ring)
{
    for (; ring->head < ring->tail; ring->head++)
        job_clear(ring_job(ring, ring->head));
}
