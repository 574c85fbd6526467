#include "source/files.h"

#include "base/text.h"

#include <errno.h>

static void start_input(const struct files *files, const char *name, struct job *job)
{
    job_start(job, JOB_INPUT, name);
    job->expected = files->settings->expected;
    job->expected.algorithm = files->settings->algorithm;
}

/* Whatever feeds a stream may be writing the later operands: `tee copy | crc32c - copy`. */
static void start_stream(const struct files *files, const char *name, struct job *job)
{
    start_input(files, name, job);
    job->is_standard_input = text_equals(name, "-");
    job->is_barrier |= !files->operands.is_spent;
}

/* Returns false if the operand became a walk, not a job. */
static bool take_operand(struct files *files, const char *name, struct job *job)
{
    const struct settings *settings = files->settings;
    struct stat status = {0};
    if (!text_equals(name, "-") && !path_stat(files->walk.base, name, &status, 0)) {
        const int error = errno;
        start_input(files, name, job);
        job->trouble.error = error;
    } else if (S_ISDIR(status.st_mode) && settings->recursive) {
        walk_start(&files->walk, settings_name_no_operand(settings) ? NULL : name);
        return false;
    } else if (S_ISREG(status.st_mode)) {
        start_input(files, name, job);
        job->is_known_regular = true;
        job->planned_bytes = (uint64_t)status.st_size;
    } else {
        start_stream(files, name, job);
    }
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
