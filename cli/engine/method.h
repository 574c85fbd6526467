/* The three ways to turn a job's bytes into its result. */
#ifndef ENGINE_METHOD_H
#define ENGINE_METHOD_H

#include "engine/worker.h"
#include "job.h"

/* One job on its way through one worker. */
struct task {
    struct worker *worker;
    struct job *job;
    struct input input;
    uint64_t offset; /* bytes hashed so far */
    void *state;     /* of the job's algorithm */
};

/* Each step that fails has set the job's trouble. */
struct method {
    bool (*start)(struct task *task);
    bool (*update)(struct task *task, const uint8_t *data, size_t size);
    bool (*finish)(struct task *task);
    bool fills_ledger; /* so the file can be split */
};

const struct method *method_for(const struct task *task);

/* Sets the trouble of the job. Returns false, for the caller to. */
bool task_fail(struct task *task, const char *reason, int error);

#endif
