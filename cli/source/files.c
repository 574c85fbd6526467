/* Makes a job of each operand, or of each file under it. */
#include "source/files.h"

#include "base/text.h"

#include <errno.h>

static void init_file(const struct files *files, const char *name, struct job *job)
{
    const struct settings *settings = files->settings;
    struct hash_request *hash = &job->request.hash;
    job_init(job, JOB_FILE, name);
    if (settings->mode == MODE_EXPECT)
        job_expect(job, &settings->expected);
    else
        *hash = (struct hash_request){settings->mode == MODE_COMPARE ? GOAL_COMPARE : GOAL_SUM,
                                      .expected.digest.algorithm = settings->algorithm};
    hash->extras = settings->mode == MODE_COMPARE ? algorithms_compared() : 0;
    if (hash->expected.part_size == 0)
        hash->expected.part_size = settings->part_size;
    job->request.range = settings->mode == MODE_RANGE ? &settings->range : NULL;
}

/* A stream is a barrier: its writer may also write a later operand, as in `tee a | crc32c - a`. */
static void init_stream(const struct files *files, const char *name, struct job *job)
{
    init_file(files, name, job);
    if (text_equals(name, "-"))
        job->request.origin = ORIGIN_STANDARD_INPUT;
    job->is_barrier |= !files->operands.is_spent;
}

/* Returns false if the operand became a walk, not a job. */
static bool take_operand(struct files *files, const char *name, struct job *job)
{
    const struct settings *settings = files->settings;
    struct stat status = {0};
    if (!text_equals(name, "-") && !settings->recursive) {
        init_file(files, name, job); /* the workers look at it, many at once */
    } else if (!text_equals(name, "-") && !path_stat(files->walk.base, name, &status, 0)) {
        const int error = errno;
        init_file(files, name, job);
        job->request.refusal.number = error;
    } else if (S_ISDIR(status.st_mode) && settings->recursive) {
        walk_begin(&files->walk, settings_name_no_operand(settings) ? NULL : name);
        return false;
    } else if (S_ISREG(status.st_mode)) {
        init_file(files, name, job);
        job->request.is_known_regular = true;
        job->planned_bytes = (uint64_t)status.st_size;
    } else {
        init_stream(files, name, job);
    }
    return true;
}

enum pull files_next(struct files *files, bool may_wait, struct job *job)
{
    for (;;) {
        const char *name;
        const enum pull walked = walk_next(&files->walk, &name, job);
        if (name) {
            init_file(files, name, job);
            job->request.origin = ORIGIN_WALKED;
            job->request.is_known_regular = true;
        }
        if (walked != PULL_END)
            return walked;
        const enum pull pull = operands_next(&files->operands, may_wait, &name, job);
        if (!name || take_operand(files, name, job))
            return pull;
    }
}

void files_init(struct files *files, const struct settings *settings)
{
    *files = (struct files){.settings = settings,
                            .walk = {.settings = settings, .base = settings->directory_fd}};
    operands_init(&files->operands, settings);
}

void files_free(struct files *files)
{
    operands_free(&files->operands);
    walk_free(&files->walk);
}
