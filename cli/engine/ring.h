/*
 * The bounded queue of jobs, in the order of output. It is only data: the scheduler locks it.
 *
 *     reported | head: tried | queued: some not yet tried | tail: free
 *
 * Positions only grow. The states have an array of their own, so that a search for work reads few
 * cache lines. The jobs lie side by side, for the sweep that reports and clears them: allocating
 * each by itself made small files 4% slower.
 */
#ifndef ENGINE_RING_H
#define ENGINE_RING_H

#include "engine/open.h"

/* The stress tests build with a tiny one. */
#ifndef RING_SLOTS
#define RING_SLOTS ((size_t)1024)
#endif

/*
 * A long file in a lane holds the head for long, and the other lanes need that much more to go on
 * with.
 */
#define RING_WIDE_SLOTS (8 * RING_SLOTS)

/* A name or a list of parts can be long, so slots alone don't bound what the jobs allocate. */
#define RING_MEMORY (2 * MIB)

struct ring {
    size_t slots; /* a power of two. It can change only while the positions are all below it. */
    uint64_t head;
    uint64_t queued;
    uint64_t tail;
    size_t deferred; /* how many wait for a worker to come back to them */
    size_t memory;
    uint64_t bytes_reported;
    uint8_t states[RING_WIDE_SLOTS];
    uint8_t devices[RING_WIDE_SLOTS]; /* kept apart, as the report clears a job without the lock */
    struct job jobs[RING_WIDE_SLOTS];
};

static inline struct job *ring_job(struct ring *ring, uint64_t position)
{
    return &ring->jobs[position & (ring->slots - 1)];
}

static inline enum slot_state ring_state(const struct ring *ring, uint64_t position)
{
    return (enum slot_state)ring->states[position & (ring->slots - 1)];
}

static inline bool slot_is_deferred(enum slot_state state)
{
    return state != SLOT_QUEUED && state != SLOT_RUNNING && state != SLOT_DONE;
}

static inline void ring_set_state(struct ring *ring, uint64_t position, enum slot_state state)
{
    ring->deferred -= slot_is_deferred(ring_state(ring, position));
    ring->deferred += slot_is_deferred(state);
    ring->states[position & (ring->slots - 1)] = (uint8_t)state;
}

static inline bool ring_has_room(const struct ring *ring, size_t slots)
{
    return ring->tail - ring->head + slots <= ring->slots &&
           ring->tail - ring->queued + slots <= RING_SLOTS && ring->memory <= RING_MEMORY / 2;
}

static inline bool ring_head_is_done(const struct ring *ring)
{
    return ring->head < ring->queued && ring_state(ring, ring->head) == SLOT_DONE;
}

/* Where the run of finished jobs at the head ends. */
uint64_t ring_end_of_done(const struct ring *ring);

/* Moves `queued` past the jobs that have been tried. */
void ring_skip_tried(struct ring *ring);

/*
 * Where one more worker should start on the untried jobs before `end`, of which there must be one.
 * That is the start of a run of them that no worker is heading into, or else the middle of the
 * longest run.
 */
uint64_t ring_find_gap(const struct ring *ring, uint64_t end);

bool ring_has_running(const struct ring *ring);

/* Forgets all that was done for the jobs after the head, so that they are tried again. */
void ring_requeue(struct ring *ring);

/* Finds the oldest large file that can start now. None can that follows a stream. */
bool ring_find_large(const struct ring *ring, bool may_split, uint64_t *position);

/* Finds the oldest large file on a device where no older job is being read. */
bool ring_find_on_idle_device(const struct ring *ring, uint64_t *position);

/* The bytes of all jobs so far, or 0 if that is not known yet. */
uint64_t ring_total_bytes(struct ring *ring);

/* Frees the jobs that were never reported. */
void ring_clear(struct ring *ring);

/* Queues the jobs from the tail up to `end`, which have been filled in, and hold `memory` bytes. */
void ring_publish(struct ring *ring, uint64_t end, size_t memory);

#endif
