#include "source/files.h"

#include "base/text.h"

static void start_input(const struct files *files, const char *name, struct job *job)
{
    job_start(job, JOB_INPUT, name);
    job->expected = files->settings->expected;
    job->expected.algorithm = files->settings->algorithm;
}

/* Returns false if the operand became a walk, not a job. */
static bool take_operand(struct files *files, const char *name, struct job *job)
{
    const struct settings *settings = files->settings;
    const bool is_standard_input = text_equals(name, "-");
    struct stat status;
    const bool exists = !is_standard_input && path_stat(files->walk.base, name, &status, 0);
    if (exists && S_ISDIR(status.st_mode) && settings->recursive) {
        walk_start(&files->walk, settings->operand_count > 0 || settings->name_list ? name : NULL);
        return false;
    }
    start_input(files, name, job);
    job->is_standard_input = is_standard_input;
    job->is_known_regular = exists && S_ISREG(status.st_mode);
    if (job->is_known_regular)
        job->planned_bytes = (uint64_t)status.st_size;
    /* Whatever feeds a stream may be writing the later operands: `tee copy | crc32c - copy`. */
    else if (is_standard_input || exists)
        job->is_barrier |= !files->operands.is_spent;
    return true;
}

static enum pull next(void *context, bool may_wait, struct job *job)
{
    struct files *files = context;
    for (;;) {
        const char *name;
        if (walk_next(&files->walk, &name, job) == PULL_READY) {
            if (name) {
                start_input(files, name, job);
                job->is_walked = job->is_known_regular = true;
            }
            return PULL_READY;
        }
        const enum pull pull = operands_next(&files->operands, may_wait, &name, job);
        if (!name || take_operand(files, name, job))
            return pull;
    }
}

struct source files_start(struct files *files, const struct settings *settings,
                          const struct surroundings *surroundings)
{
    *files = (struct files){.settings = settings,
                            .walk = {.settings = settings, .base = surroundings->data_directory}};
    operands_start(&files->operands, settings);
    return (struct source){next, files};
}

void files_free(struct files *files)
{
    operands_free(&files->operands);
    walk_free(&files->walk);
}
