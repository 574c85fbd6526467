/*
 * The bounded queue of jobs, in the order of output. It is only data: the scheduler locks it.
 *
 *     reported ... head ... looked at ... unseen ... waiting for a first look ... tail ... free
 *
 * Positions only grow. Jobs lie side by side and their stages apart from them, because the hot
 * sweeps are over stages, to find work, and over a run of finished jobs, to report and reuse them.
 */
#ifndef ENGINE_RING_H
#define ENGINE_RING_H

#include "engine/task.h"

/* The stress tests build with a tiny one. */
#ifndef RING_SLOTS
#define RING_SLOTS ((size_t)1024)
#endif

/* A name can be as long as a line, so slots alone don't bound memory. */
#define RING_NAME_BYTES (2 * MIB)

struct ring {
    uint64_t head;
    uint64_t unseen;
    uint64_t tail;
    size_t name_bytes;
    uint64_t bytes_reported;
    uint8_t stages[RING_SLOTS];
    struct job jobs[RING_SLOTS];
};

static inline struct job *ring_job(struct ring *ring, uint64_t position)
{
    return &ring->jobs[position % RING_SLOTS];
}

static inline enum stage ring_stage(const struct ring *ring, uint64_t position)
{
    return (enum stage)ring->stages[position % RING_SLOTS];
}

static inline void ring_set_stage(struct ring *ring, uint64_t position, enum stage stage)
{
    ring->stages[position % RING_SLOTS] = (uint8_t)stage;
}

/* Where the run of finished jobs at the head ends. */
uint64_t ring_end_of_done(const struct ring *ring);

/* Finds the oldest large file that can start now. */
bool ring_find_large(const struct ring *ring, bool may_split, uint64_t *position);

/* The bytes of all jobs so far, or 0 if that is not known yet. */
uint64_t ring_total_bytes(struct ring *ring);

/* Frees the jobs that were never reported. */
void ring_clear(struct ring *ring);

#endif
