/*
 * What the workers share, and the steps by which they change it. scheduler.c chooses the steps.
 *
 * The pool's lock guards the scheduler's fields, the ring's positions and slot states, the shelf,
 * and the pieces of the shared file. A step is entered with the lock held, takes its work, does it
 * unlocked, and takes the lock again. At most one thread is in the report. The lock on output
 * (interrupt.h) is taken before the pool's, never after it.
 */
#ifndef ENGINE_STEPS_H
#define ENGINE_STEPS_H

#include "engine/pool.h"
#include "engine/ring.h"
#include "engine/scheduler.h"
#include "engine/shelf.h"

#define NO_STREAM UINT64_MAX

/* What the main thread waits for, before it goes back to the source. */
typedef bool goal(const struct scheduler *s);

struct scheduler {
    struct queue queue; /* it comes first, so that a queue can be cast to its scheduler */

    /* Only the main thread uses these, so they are kept far from the lock's cache line. */
    uint64_t filled; /* the jobs from the ring's tail up to here are yet to be published */
    size_t memory;   /* that those jobs hold */
    struct report *report;
    struct ticker ticker;

    _Alignas(CACHE_PADDING) struct pool pool;
    goal *main_goal;
    bool is_reporting;
    bool is_source_spent;
    bool is_opening_split; /* so a file will soon be shared */
    uint64_t stream;       /* the position of the first that waits or runs, or NO_STREAM */
    struct {
        struct walk *walk;
        size_t planned, begun, ended;
    } listings;
    uint64_t seen_head;  /* when the source began to wait for it to move */
    uint64_t part_size;  /* that last matched, among the jobs that have been reported */
    struct file *shared; /* the one file that other workers may help with, or null */
    struct shelf shelf;
    struct ring ring;
};

enum step_kind {
    STEP_LEAVE,  /* for the main thread, go back to the source; for another, end */
    STEP_SLEEP,  /* until another worker calls for help */
    STEP_REPORT, /* the finished jobs at the head of the ring */
    STEP_SHELVE, /* put all lanes down */
    /* The rest use the storage, and so count as reads in flight (pool.h). */
    STEP_ADVANCE, /* read a block in each lane (lanes.h) */
    STEP_RESUME,  /* take up lanes from the shelf */
    STEP_LIST,    /* list a directory that the source's walk has asked for */
    STEP_HELP,    /* take a piece of the shared file, into a lane */
    STEP_OPEN,    /* open a large file or a stream, in a lane */
    STEP_BATCH,   /* run some small jobs, and note what the others have to wait for */
};

struct step {
    enum step_kind kind;
    uint64_t position; /* of the job, for STEP_OPEN */
};

static inline enum load step_load(struct step step)
{
    return step.kind == STEP_LIST || step.kind == STEP_BATCH ? LOAD_SCATTERED : LOAD_SEQUENTIAL;
}

void step_report(struct scheduler *s);
void step_shelve(struct worker *worker);

/* Takes any of the steps that use the storage. */
void step_read(struct worker *worker, struct step step);

/* Wakes or starts another worker if there is a step for one, and then lets go of the lock. */
void scheduler_call_help_and_unlock(struct scheduler *s);

#endif
