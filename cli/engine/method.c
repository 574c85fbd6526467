#include "engine/method.h"

#include <errno.h>

#define TOO_MANY_PARTS "more than 10000 parts, which S3 does not allow; use a larger --part-size"

bool task_fail(struct task *task, const char *reason, int error)
{
    task->job->trouble = (struct trouble){reason, error};
    return false;
}

static bool plain_start(struct task *task)
{
    task->state = hashers_start(&task->worker->hashers, task->job->expected.algorithm);
    return task->state || task_fail(task, NULL, ENOMEM);
}

static bool plain_update(struct task *task, const uint8_t *data, size_t size)
{
    task->job->expected.algorithm->functions->update(task->state, data, size);
    return true;
}

static bool plain_finish(struct task *task)
{
    struct digest *computed = &task->job->computed;
    computed->algorithm = task->job->expected.algorithm;
    computed->algorithm->functions->finish(task->state, computed->bytes);
    return true;
}

static bool compare_start(struct task *task)
{
    task->job->comparison = comparison_start(&task->worker->hashers);
    return task->job->comparison || task_fail(task, NULL, ENOMEM);
}

static bool compare_update(struct task *task, const uint8_t *data, size_t size)
{
    struct worker *worker = task->worker;
    comparison_update(task->job->comparison, &worker->hashers, worker->blocks_compared++, data,
                      size);
    return true;
}

static bool compare_finish(struct task *task)
{
    comparison_finish(task->job->comparison, &task->worker->hashers);
    return true;
}

static bool prints_composite(const struct settings *settings)
{
    return settings->mode == MODE_SUM && settings->part_size > 0;
}

/* S3's GetObjectAttributes leaves `-N` out, so with a part size any base64 value may be one. */
static bool wants_parts(const struct task *task)
{
    const struct settings *settings = task->worker->settings;
    const struct digest *expected = &task->job->expected;
    return prints_composite(settings) || expected->parts > 0 ||
           (settings->part_size > 0 && expected->encoding == ENCODING_BASE64);
}

/* Saves reading a large file in vain. A small one's size may be a lie, and --tee must copy. */
static bool is_sure_to_have_too_many_parts(const struct task *task)
{
    const struct settings *settings = task->worker->settings;
    return prints_composite(settings) && !settings->tee && task->input.size > INPUT_LARGE_BYTES &&
           parts_count(task->input.size, settings->part_size) > DIGEST_MAX_PARTS;
}

static bool ledger_start(struct task *task)
{
    const uint64_t part_size = task->worker->settings->part_size;
    struct ledger *ledger = &task->worker->ledger;
    ledger->count = 0;
    if (!wants_parts(task))
        ledger->plan.count = 0;
    else if (is_sure_to_have_too_many_parts(task))
        return task_fail(task, TOO_MANY_PARTS, 0);
    else if (part_size > 0)
        parts_plan_one(&ledger->plan, part_size);
    else if (task->input.has_size)
        parts_plan_search(&ledger->plan, task->input.size, task->job->expected.parts);
    else
        return task_fail(task, "a multipart value needs --part-size on a pipe", 0);
    return true;
}

static bool ledger_update(struct task *task, const uint8_t *data, size_t size)
{
    struct worker *worker = task->worker;
    return ledger_add_bytes(&worker->ledger, worker->settings->kernel, task->offset, data, size) ||
           task_fail(task, NULL, errno);
}

/* Of the values that the file could have, picks the expected one, or else the first of its kind. */
static void choose_composite(const struct ledger *ledger, uint64_t size, struct job *job)
{
    for (size_t i = 0; i < ledger->plan.count; i++) {
        struct digest composite;
        if (!ledger_composite(ledger, size, ledger->plan.sizes[i], &composite))
            continue;
        if (job->expected.parts == 0)
            composite.parts = 0;
        const bool matches = digest_equals(&composite, &job->expected);
        if (matches || (job->expected.parts > 0 && job->computed.parts == 0))
            job->computed = composite;
        if (matches)
            return;
    }
}

static bool ledger_finish(struct task *task)
{
    const struct settings *settings = task->worker->settings;
    const struct ledger *ledger = &task->worker->ledger;
    struct job *job = task->job;
    if (prints_composite(settings))
        return ledger_composite(ledger, task->offset, settings->part_size, &job->computed) ||
               task_fail(task, TOO_MANY_PARTS, 0);
    job->computed = ledger_whole(ledger, task->offset);
    choose_composite(ledger, task->offset, job);
    return true;
}

const struct method *method_for(const struct task *task)
{
    static const struct method plain = {plain_start, plain_update, plain_finish, false};
    static const struct method compare = {compare_start, compare_update, compare_finish, false};
    static const struct method ledger = {ledger_start, ledger_update, ledger_finish, true};

    if (task->worker->settings->mode == MODE_COMPARE)
        return &compare;
    if (task->job->expected.algorithm->is_crc && (task->input.is_positional || wants_parts(task)))
        return &ledger;
    return &plain;
}
