/* Opens a job's file, and makes sure that what was opened is the file that the job means. */
#ifndef ENGINE_OPEN_H
#define ENGINE_OPEN_H

#include "engine/input.h"
#include "job/job.h"

/* Where a job stands in the scheduler's ring. */
enum slot_state {
    SLOT_QUEUED,
    SLOT_RUNNING,
    SLOT_SEQUENTIAL, /* a large file that only one thread can hash */
    SLOT_PARALLEL,   /* a large file that all threads can share */
    SLOT_STREAM,     /* it runs once every job before it has been reported, and none after it */
    SLOT_RETRY,      /* it is read again once every job before it has been reported */
    SLOT_DONE,
};

/* A worker first visits a job in a batch. If it can't be done at once, there is a second visit. */
enum visit { VISIT_IN_BATCH, VISIT_ALONE };

/*
 * Returns SLOT_RUNNING if the input is now open, or SLOT_DONE if the job has ended. In a batch, it
 * opens only a small regular file, and otherwise returns what the job has to wait for.
 */
enum slot_state open_job(struct input *input, struct job *job, const struct settings *settings,
                         enum visit visit);

#endif
