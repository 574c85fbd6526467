/* What the workers share, and what it says that one could do next. scheduler.c has the protocol. */
#ifndef ENGINE_BOARD_H
#define ENGINE_BOARD_H

#include "engine/pool.h"
#include "engine/ring.h"
#include "report/report.h"
#include "source/source.h"

#include <stdatomic.h>

enum { TICK_MILLISECONDS = 50 };

#define NO_STREAM UINT64_MAX

enum step { STEP_NONE, STEP_LIST, STEP_HELP, STEP_STREAM, STEP_BATCH, STEP_LARGE };

struct scheduler {
    struct pool pool;
    bool is_refilling;
    bool is_reporting;
    bool is_source_spent;
    uint64_t stream;         /* the position of the first that waits or runs, or NO_STREAM */
    uint64_t source_barrier; /* the source is not called until the head has reached this */
    struct {
        size_t planned, begun, ended;
    } listings;
    uint64_t last_part_size; /* that matched an ETag, among the jobs reported */
    struct worker *sharer;   /* who has claimed the one file that may be shared */
    struct file *shared;     /* that file, once it is open */
    struct ring ring;

    /* Read without the lock, some after every block, so they are kept far from its cache line. */
    struct source *source;
    struct report *report;
    bool has_ticks;
    atomic_bool is_stopping;
};

static inline const struct depth *board_scattered(const struct scheduler *s)
{
    return &s->pool.depths[LOAD_SCATTERED];
}

static inline enum load load_of(enum step step)
{
    return step == STEP_LIST || step == STEP_BATCH ? LOAD_SCATTERED : LOAD_SEQUENTIAL;
}

/* The next that needs a permit. For STEP_LARGE it gives the job's position. */
enum step board_next_step(const struct scheduler *s, uint64_t *position);

/* Wakes or starts another worker, if there is a step for one. Unlocking does it too. */
void board_call_for_help(struct scheduler *s);
void board_lock(struct scheduler *s);
void board_unlock(struct scheduler *s);

/* Call it unlocked, after each block. Returns false if the run is stopping. */
bool board_count_bytes(struct worker *worker, uint64_t bytes);

#endif
