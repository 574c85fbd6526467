/* One job from open to close, and when it may run. */
#ifndef ENGINE_TASK_H
#define ENGINE_TASK_H

#include "engine/worker.h"
#include "job.h"

enum stage {
    STAGE_UNSEEN,  /* or being worked on */
    STAGE_LONG,    /* a large file that only one thread can hash */
    STAGE_SPLIT,   /* a large file that all threads can: one such at a time */
    STAGE_IN_TURN, /* may block, or share state: only once all before it are reported */
    STAGE_DONE,
};

/* Does the job if it is quick and can't block. If not, says what it needs. */
enum stage task_try(struct worker *worker, struct job *job);

/* Does a job that task_try() left at `stage`. */
void task_run(struct worker *worker, struct job *job, enum stage stage);

#endif
