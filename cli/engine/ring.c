#include "engine/ring.h"

uint64_t ring_end_of_done(const struct ring *ring)
{
    uint64_t end = ring->head;
    while (end < ring->unseen && ring_stage(ring, end) == STAGE_DONE)
        end++;
    return end;
}

bool ring_find_large(const struct ring *ring, bool may_split, uint64_t *position)
{
    for (*position = ring->head; *position < ring->unseen; ++*position) {
        const enum stage stage = ring_stage(ring, *position);
        if (stage == STAGE_LONG || (stage == STAGE_SPLIT && may_split))
            return true;
    }
    return false;
}

uint64_t ring_total_bytes(struct ring *ring)
{
    uint64_t total = ring->bytes_reported;
    for (uint64_t position = ring->head; position < ring->tail; position++) {
        const struct job *job = ring_job(ring, position);
        const bool is_done = position < ring->unseen && ring_stage(ring, position) == STAGE_DONE;
        const uint64_t bytes = is_done ? job->bytes : job->planned_bytes;
        if (bytes == 0 && !is_done)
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
