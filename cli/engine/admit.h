/* Opens a job's file, and decides from the open descriptor whether it may answer for the job. */
#ifndef ENGINE_ADMIT_H
#define ENGINE_ADMIT_H

#include "engine/input.h"
#include "job.h"

/* Where a job stands in the scheduler's ring. */
enum slot_state {
    SLOT_QUEUED,
    SLOT_RUNNING,
    SLOT_SEQUENTIAL,    /* a large file that only one thread can hash */
    SLOT_PARALLEL,      /* a large file that all threads can share */
    SLOT_WAIT_FOR_HEAD, /* a stream, which runs once every job before it has been reported */
    SLOT_RETRY_AT_HEAD, /* an ETag that the size which last matched may yet explain */
    SLOT_DONE,
};

/*
 * Returns SLOT_RUNNING if the input is now open, or SLOT_DONE if the job has ended. Unless it
 * `may_block`, it opens only a small regular file, and otherwise says what the job needs.
 */
enum slot_state admit(struct input *input, struct job *job, const struct settings *settings,
                      bool may_block);

#endif
