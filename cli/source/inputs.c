/* The source for sums and for --expect: a job for each operand or, with -r, each file under it. */
#include "source/publication.h"
#include "source/source.h"

#include <errno.h>

struct inputs {
    struct source *source;
    struct publication publication; /* for --expect-from */
};

static void init_file(const struct inputs *inputs, const char *name, struct job *job)
{
    const struct settings *settings = inputs->source->settings;
    struct hash_request hashes[ALGORITHM_COUNT];
    if (settings->expect_from) {
        publication_init_job(&inputs->publication, job, name,
                             settings->tee_path ? settings->tee_path : name);
    } else if (settings->mode == MODE_EXPECT) {
        job_init_expected(job, name, &settings->expected, settings);
    } else {
        for (size_t i = 0; i < settings->algorithms.count; i++)
            hashes[i] = request_to_sum(settings->algorithms.items[i], settings->part_size);
        job_init_file(job, name, hashes, settings->algorithms.count);
    }
    job_check_algorithms(job, settings);
}

static void take_walked(void *context, struct verdict found)
{
    struct inputs *inputs = context;
    struct source *source = inputs->source;
    const bool is_link = found.outcome == OUTCOME_LINK;
    struct job job = {
        .request = {.origin = ORIGIN_WALKED, .is_link = is_link, .is_known_regular = true}};
    /* A link's sum with no name could not be told from a file's. */
    if (is_link && source->settings->no_names)
        found.outcome = OUTCOME_SKIPPED;
    if (found.outcome == OUTCOME_NONE || found.outcome == OUTCOME_LINK)
        init_file(inputs, found.name, &job);
    else
        job_init_notice(&job, found);
    source_add(source, &job);
}

/* Without -r, the workers look at the file, many at once. */
static void take_operand(void *context, const char *name)
{
    struct inputs *inputs = context;
    struct source *source = inputs->source;
    const struct settings *settings = source->settings;
    const bool is_standard = text_equals(name, "-");
    const bool looks = settings->recursive && !is_standard;
    struct stat status = {0};
    const int error = !looks || path_stat(settings->directory_fd, name, &status, 0) ? 0 : errno;
    if (S_ISDIR(status.st_mode)) {
        walk_tree(settings, source->queue, settings_name_no_operand(settings) ? NULL : name,
                  take_walked, inputs);
        return;
    }
    struct job job = {0};
    init_file(inputs, name, &job);
    job.request.origin = is_standard ? ORIGIN_STANDARD_INPUT : ORIGIN_NAMED;
    job.request.refusal.number = error;
    job.request.is_known_regular = S_ISREG(status.st_mode);
    job.planned_bytes = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    source_add(source, &job);
    /* A stream's writer may also write a later operand, as in `tee a | crc32c - a`. */
    if (!source->is_last_operand &&
        (is_standard || (looks && error == 0 && !S_ISREG(status.st_mode))))
        source_drain(source);
}

static void inputs_run(struct source *source)
{
    struct inputs inputs = {.source = source};
    const struct verdict refusal =
        source->settings->expect_from
            ? publication_load(&inputs.publication, source->settings, source_waiter(source))
            : NO_VERDICT;
    if (verdict_fails(refusal))
        source_add_notice(source, refusal);
    else
        source_each_operand(source, take_operand, &inputs);
    publication_free(&inputs.publication);
}

void source_run(struct source *source)
{
    if (source->settings->mode == MODE_CHECK)
        check_run(source);
    else
        inputs_run(source);
}
