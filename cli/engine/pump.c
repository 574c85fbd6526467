#include "engine/pump.h"

#include "base/io.h"
#include "engine/split.h"

#include <errno.h>
#include <unistd.h>

#define SIZE_IS_UNTRUE "the file does not end where its size says, so it has no ranges"

static bool fail_copy(struct task *task)
{
    task->job->ends_the_run = true;
    return task_fail(task, "write error", errno);
}

/* Some file systems report a failed write only on close, and that must come before the sum. */
static bool settle_copy(struct task *task)
{
    const int duplicate = dup(STDOUT_FILENO);
    return duplicate < 0 || io_close(duplicate) || fail_copy(task);
}

/* Keeps the progress display alive while a pipe is silent. */
static void await_input(const struct task *task)
{
    enum { TICK_MILLISECONDS = 100 };
    struct worker *worker = task->worker;
    while (worker->shows_progress && !task->input.has_size &&
           !io_is_ready(task->input.fd, TICK_MILLISECONDS) && worker->advance(worker, 0))
        continue;
}

/* Reads from the task's offset to the end, whatever the size said. `copy` may be null. */
static bool read_in_order(struct task *task, const struct method *method, struct relay *copy,
                          uint64_t end)
{
    struct worker *worker = task->worker;
    while (task->offset < end) {
        await_input(task);
        const uint8_t *data;
        const ssize_t count =
            input_read(&task->input, worker->buffer, task->offset, end - task->offset, &data);
        if (count <= 0)
            return count == 0 || task_fail(task, NULL, errno);
        if (copy && !relay_write(copy, data, (size_t)count))
            return fail_copy(task);
        if (!method->update(task, data, (size_t)count))
            return false;
        task->offset += (uint64_t)count;
        if (!worker->advance(worker, (uint64_t)count))
            return task_fail(task, NULL, ECANCELED);
        if (input_is_exhausted(&task->input, task->offset, worker->buffer))
            break;
    }
    return true;
}

static bool read_and_copy(struct task *task, const struct method *method)
{
    struct relay copy = {.fd = STDOUT_FILENO};
    const bool is_done = read_in_order(task, method, &copy, UINT64_MAX);
    relay_stop(&copy);
    return is_done && settle_copy(task);
}

static bool has_byte_at(struct task *task, uint64_t offset, bool *has_byte)
{
    const uint8_t *data;
    const ssize_t count = input_read(&task->input, task->worker->buffer, offset, 1, &data);
    *has_byte = count > 0;
    return count >= 0 || task_fail(task, NULL, errno);
}

/* Hashes as much as the size promises. If the file has less, it leaves the task at its start. */
static bool read_in_ranges(struct task *task)
{
    struct worker *worker = task->worker;
    struct split split = {
        .input = &task->input, .ledger = &worker->ledger, .range_size = worker->buffer.size};
    worker->share(worker, &split);
    if (split.error != 0)
        return task_fail(task, NULL, split.error);

    /* What was cut off a file looks like a hole. */
    bool is_whole = !split.is_short;
    if (is_whole && input_may_have_holes(&task->input) && task->input.size > 0 &&
        !has_byte_at(task, task->input.size - 1, &is_whole))
        return false;
    if (is_whole)
        task->offset = task->input.size;
    else
        worker->ledger.count = 0;
    return true;
}

/* A range's line states the file's size, so a size that lies would make --combine lie too. */
static bool confirm_range(struct task *task)
{
    const struct settings *settings = task->worker->settings;
    const uint64_t file_size = task->job->file_size;
    bool has_more;
    if (!has_byte_at(task, file_size - MIN(settings->range_start, file_size), &has_more))
        return false;
    return (!has_more && task->offset == task->input.size) || task_fail(task, SIZE_IS_UNTRUE, 0);
}

static bool read_all(struct task *task, const struct method *method, bool may_share)
{
    const struct settings *settings = task->worker->settings;
    if (settings->tee)
        return read_and_copy(task, method);
    if (may_share && method->fills_ledger && task->input.is_positional && !read_in_ranges(task))
        return false;
    if (settings->mode == MODE_RANGE)
        return read_in_order(task, method, NULL, task->input.size) && confirm_range(task);
    return read_in_order(task, method, NULL, UINT64_MAX);
}

bool pump(struct task *task, bool may_share)
{
    const struct method *method = method_for(task);
    return method->start(task) && read_all(task, method, may_share) && method->finish(task);
}
