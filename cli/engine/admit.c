/* A name can come to mean another file at any time, so it is only used to plan. */
#include "engine/admit.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#define NO_LONGER_REGULAR "it is no longer a regular file"

static bool fail(struct job *job, const char *reason)
{
    return job_end(job, STATUS_UNREADABLE, (struct error){.reason = reason});
}

/* ---- Links that lead out of -C's directory */

static bool has_id(const char *path, const struct stat *status)
{
    struct stat named;
    return path_stat(AT_FDCWD, path, &named, 0) && file_id_matches(file_id_of(&named), status);
}

/* If that can't be told, it does not. */
static bool lies_inside(const char *directory, const char *name, const struct stat *status)
{
    char *root = path_real(directory, ".");
    char *real = path_real(directory, name);
    const bool is_inside = root && real && text_starts_with(real, root) &&
                           (root[1] == '\0' || real[strlen(root)] == '/') && has_id(real, status);
    free(root);
    free(real);
    return is_inside;
}

static bool may_leave_directory(struct job *job, const struct settings *settings,
                                const struct stat *status)
{
    struct stat directory;
    if (fstat(settings->directory_fd, &directory) != 0)
        return job_fail(job, NULL, errno);
    if (!has_id(".", &directory) && has_id(job->name, status))
        return job_fail(job, "a link leads out of the --directory, to the original", 0);
    if (settings->strict)
        return job_fail(job, "a link leads out of the --directory, which --strict forbids", 0);
    job->result.has_left_directory = true;
    return true;
}

/* ---- The run's own output, whose sum would be stale at once, or would never end */

/* Another hard link keeps the old bytes when -o's file is replaced, so it is summed as usual. */
static bool will_be_replaced(const struct job *job, const struct settings *settings,
                             const struct stat *status)
{
    if (!file_id_matches(settings->outputs.replaced, status))
        return false;
    if (status->st_nlink == 1 || job->request.origin != ORIGIN_WALKED)
        return true;
    char *output = path_real(NULL, settings->output);
    char *real = path_real(settings->directory, job->name);
    const bool is_same = output && real && text_equals(output, real);
    free(output);
    free(real);
    return is_same;
}

static bool is_apart_from_outputs(struct job *job, const struct settings *settings,
                                  const struct stat *status)
{
    const struct output_ids *outputs = &settings->outputs;
    const bool is_replaced = will_be_replaced(job, settings, status);
    const bool is_redirect = file_id_matches(outputs->redirect, status);
    const bool is_walked = job->request.origin == ORIGIN_WALKED;
    /* Of several hard links, there is no telling which one the shell opened. */
    job->result.is_output =
        is_redirect && S_ISREG(status->st_mode) && (!is_walked || status->st_nlink > 1);
    if (file_id_matches(outputs->temporary, status) || (is_walked && (is_replaced || is_redirect)))
        return job_end(job, STATUS_OWN_OUTPUT, NO_ERROR);
    if (is_replaced)
        return fail(job, INPUT_IS_OUTPUT_TEXT);
    return !file_id_matches(outputs->copy, status) || fail(job, INPUT_IS_COPY_TEXT);
}

/* ---- Opening */

static bool may_answer(struct job *job, const struct settings *settings, const struct stat *status,
                       bool may_be_outside)
{
    if (job->request.is_known_regular && !S_ISREG(status->st_mode))
        return fail(job, NO_LONGER_REGULAR);
    if (may_be_outside && !lies_inside(settings->directory, job->name, status) &&
        !may_leave_directory(job, settings, status))
        return false;
    return is_apart_from_outputs(job, settings, status);
}

static int open_named(const struct job *job, const struct settings *settings, int flags,
                      bool *may_be_outside)
{
    if (job->request.origin == ORIGIN_WALKED && !settings->dereference)
        flags |= O_NOFOLLOW;
    if (job->request.is_confined) {
        const int fd = path_open_beneath(settings->directory_fd, job->name, flags);
        *may_be_outside = fd < 0;
        if (fd >= 0 || errno == ENOENT)
            return fd;
    }
    return path_open(settings->directory_fd, job->name, flags);
}

/* A regular file is opened without blocking, in case a FIFO has just taken its place. */
static int open_descriptor(const struct job *job, const struct settings *settings, bool may_block,
                           bool *may_be_outside)
{
    if (job->request.origin == ORIGIN_STANDARD_INPUT)
        return io_standard_input();
    if (job->request.is_known_regular) {
        const int fd = open_named(job, settings, O_RDONLY | O_NONBLOCK, may_be_outside);
        if (fd >= 0 || errno != EWOULDBLOCK || !may_block) /* as under a lease */
            return fd;
    }
    return open_named(job, settings, O_RDONLY, may_be_outside);
}

/* What a file of this type and size needs. SLOT_RUNNING means that it can be read at once. */
static enum slot_state needs_of(struct job *job, const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return SLOT_WAIT_FOR_HEAD;
    if (!input_is_large_file(status))
        return SLOT_RUNNING;
    job->planned_bytes = (uint64_t)status->st_size;
    return hasher_can_split(&job->request.hash) ? SLOT_PARALLEL : SLOT_SEQUENTIAL;
}

/* Even opening a FIFO or a device has effects, so an unknown file is looked at first. */
static enum slot_state plan(struct job *job, const struct settings *settings)
{
    if (job->request.origin == ORIGIN_STANDARD_INPUT || settings->tee)
        return SLOT_WAIT_FOR_HEAD;
    if (job->request.is_known_regular && !job->request.trusts_stamp)
        return SLOT_RUNNING;
    struct stat status;
    const int error = path_stat(settings->directory_fd, job->name, &status, 0) ? 0 : errno;
    if (error != 0 || S_ISDIR(status.st_mode)) {
        job_fail(job, NULL, error != 0 ? error : EISDIR);
        return SLOT_DONE;
    }
    if (job->request.trusts_stamp && S_ISREG(status.st_mode) &&
        stamp_matches(job->request.stamp, stamp_of(&status))) {
        job_end(job, STATUS_UNCHANGED, NO_ERROR);
        return SLOT_DONE;
    }
    job->request.is_known_regular |= S_ISREG(status.st_mode);
    return needs_of(job, &status);
}

enum slot_state admit(struct input *input, struct job *job, const struct settings *settings,
                      bool may_block)
{
    enum slot_state state = may_block ? SLOT_RUNNING : plan(job, settings);
    if (state != SLOT_RUNNING)
        return state;

    const bool is_standard = job->request.origin == ORIGIN_STANDARD_INPUT;
    bool may_be_outside = false;
    const int fd = open_descriptor(job, settings, may_block, &may_be_outside);
    if (fd < 0 && !is_standard && errno == EWOULDBLOCK && !may_block)
        return SLOT_WAIT_FOR_HEAD;
    if ((fd < 0 && !is_standard) || !input_open(input, fd, is_standard)) {
        if ((errno == ELOOP || errno == EMLINK) && /* FreeBSD's, for O_NOFOLLOW */
            job->request.origin == ORIGIN_WALKED)
            fail(job, NO_LONGER_REGULAR);
        job_fail(job, NULL, errno);
        return SLOT_DONE;
    }

    if (!may_answer(job, settings, &input->status, may_be_outside))
        state = SLOT_DONE;
    else if (!may_block)
        state = needs_of(job, &input->status);
    if (state != SLOT_RUNNING && !is_standard)
        io_discard(fd);
    return state;
}
