/* A second source goes over the same operands, and its files are measured instead of read. */
#include "source/census.h"

#include "base/io.h"
#include "source/source.h"

#include <fcntl.h>

/* Fails on a stream, which has no size. */
static bool count(struct census *census, const struct job *job)
{
    struct stat status;
    if (job->kind != JOB_FILE)
        return true;
    census->files++;
    if (job->request.origin == ORIGIN_STANDARD_INPUT)
        return false;
    if (!path_stat(census->settings.directory_fd, job->name, &status, 0) || S_ISDIR(status.st_mode))
        return true;
    census->bytes += (uint64_t)status.st_size;
    return S_ISREG(status.st_mode);
}

/* It never waits, so it never opens a manifest that is a stream. */
static void *take_census(void *argument)
{
    struct census *census = argument;
    struct source source;
    source_init(&source, &census->settings, NULL);
    enum pull pull = PULL_READY;
    for (bool is_countable = true;
         (pull == PULL_READY || pull == PULL_TO_LIST) && is_countable && !census->is_stopping;) {
        struct job job = {0};
        pull = source_next(&source, false, &job);
        is_countable = pull != PULL_READY || count(census, &job);
        job_clear(&job);
        if (pull == PULL_TO_LIST)
            walk_list(source_walk(&source), 0);
    }
    source_free(&source);
    census->is_complete = pull == PULL_END;
    return NULL;
}

static bool can_read_twice(const char *list)
{
    struct stat status;
    return !text_equals(list, "-") && path_stat(AT_FDCWD, list, &status, 0) &&
           S_ISREG(status.st_mode);
}

void census_start(struct census *census, const struct settings *settings)
{
    /* The workers may yet want two descriptors each, and must not go without. */
    enum { AMPLE_DESCRIPTORS = 200 };
    if (census->is_tried)
        return;
    census->is_tried = true;
    if (settings->mode == MODE_RANGE ||
        (settings->name_list && !can_read_twice(settings->name_list)) ||
        io_spare_descriptors(AMPLE_DESCRIPTORS) < AMPLE_DESCRIPTORS)
        return;
    census->settings = *settings;
    census->settings.audit = NULL;
    census->is_started = thread_start(&census->thread, take_census, census);
}

void census_stop(struct census *census)
{
    census->is_stopping = true;
    if (census->is_started)
        pthread_join(census->thread, NULL);
    census->is_started = false;
}
