#include "engine/task.h"

#include "base/io.h"
#include "base/standard.h"
#include "engine/pump.h"

#include <errno.h>
#include <fcntl.h>

#define NOT_DIRECT "cannot bypass the cache"

static bool fail_to_find(struct task *task)
{
    task->job->is_missing = errno == ENOENT;
    return task_fail(task, NULL, errno);
}

static bool open_input(struct task *task, int flags, const struct stat *status)
{
    const struct job *job = task->job;
    const int fd = job->is_standard_input ? standard_input()
                                          : path_open(task->worker->surroundings->data_directory,
                                                      job->name, O_RDONLY | flags);
    if (fd < 0 && !job->is_standard_input)
        return fail_to_find(task);
    return input_adopt(&task->input, fd, job->is_standard_input, status) ||
           task_fail(task, NULL, errno);
}

/* Reading what the run writes would give a sum that is stale at once, or never end. */
static bool is_fit_to_read(struct task *task)
{
    const struct surroundings *around = task->worker->surroundings;
    const struct stat *status = &task->input.status;
    const bool is_replaced = identity_matches(around->replaced, status);
    if (identity_matches(around->temporary, status) ||
        (task->job->is_walked && (is_replaced || identity_matches(around->redirect, status)))) {
        task->job->kind = JOB_SKIPPED;
        return false;
    }
    if (is_replaced)
        return task_fail(task, INPUT_IS_OUTPUT_TEXT, 0);
    if (identity_matches(around->copy, status))
        return task_fail(task, INPUT_IS_COPY_TEXT, 0);
    return !S_ISDIR(status->st_mode) || task_fail(task, NULL, EISDIR);
}

static bool apply_settings(struct task *task)
{
    const struct settings *settings = task->worker->settings;
    struct input *input = &task->input;
    if (settings->mode == MODE_RANGE) {
        if (!input->has_size)
            return task_fail(task, "--range needs a seekable file", 0);
        task->job->file_size = input->size;
        input_narrow(input, settings->range_start, settings->range_length);
    }
    if (settings->direct && !input->has_size)
        return task_fail(task, NOT_DIRECT ": not a regular file or a block device", 0);
    if (settings->direct && !input_bypass_cache(input))
        return task_fail(task, NOT_DIRECT, errno);
    task->job->planned_bytes = input->size;
    return true;
}

static void hash_and_close(struct task *task, bool may_share)
{
    const bool is_hashed = is_fit_to_read(task) && apply_settings(task) && pump(task, may_share);
    task->job->bytes = task->offset;
    task->job->has_changed = is_hashed && input_has_changed(&task->input);
    if (!input_close(&task->input, task->offset) && is_hashed)
        task_fail(task, NULL, errno);
}

static enum stage stage_for(struct job *job, const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return STAGE_IN_TURN;
    if (!input_is_large_file(status))
        return STAGE_DONE;
    job->planned_bytes = (uint64_t)status->st_size;
    return job->expected.algorithm->is_crc ? STAGE_SPLIT : STAGE_LONG;
}

/* `status` is null if the file has not been looked at yet. */
static enum stage try_regular(struct task *task, const struct stat *status)
{
    /* Not blocking, in case the file is leased, or has just been replaced by a FIFO. */
    if (!open_input(task, O_NONBLOCK, status)) {
        if (task->job->trouble.error != EWOULDBLOCK)
            return STAGE_DONE;
        task->job->trouble.error = 0;
        return STAGE_IN_TURN;
    }
    const enum stage stage = stage_for(task->job, &task->input.status);
    if (stage == STAGE_DONE)
        hash_and_close(task, false);
    else
        io_discard(task->input.fd);
    return stage;
}

enum stage task_try(struct worker *worker, struct job *job)
{
    if (job->kind != JOB_INPUT || trouble_is_set(job->trouble))
        return STAGE_DONE;
    if (job->is_standard_input || worker->settings->tee)
        return STAGE_IN_TURN;

    struct task task = {.worker = worker, .job = job};
    if (job->is_known_regular)
        return try_regular(&task, NULL);

    /* Even opening a FIFO or a device has effects, so look first. */
    struct stat status;
    if (!path_stat(worker->surroundings->data_directory, job->name, &status, 0)) {
        fail_to_find(&task);
        return STAGE_DONE;
    }
    const enum stage stage = stage_for(job, &status);
    return stage == STAGE_DONE ? try_regular(&task, &status) : stage;
}

void task_run(struct worker *worker, struct job *job, enum stage stage)
{
    struct task task = {.worker = worker, .job = job};
    if (open_input(&task, 0, NULL))
        hash_and_close(&task, stage != STAGE_LONG);
}
