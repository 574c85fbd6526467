/* Opens and closes the place where results go, and keeps it apart from the inputs. */
#include "report/output_file.h"

#include "base/io.h"
#include "base/message.h"
#include "base/output.h"
#include "base/text.h"
#include "report/overwrite.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_open_on(int fd, const struct stat *status)
{
    struct stat opened;
    return fstat(fd, &opened) == 0 && file_id_matches(file_id_of(&opened), status);
}

/* `existing` is null if there is no such file. */
static struct error begin_replacement(struct output_file *file, const struct stat *existing,
                                      struct settings *settings, int *fd)
{
    struct stat status;
    const struct error refusal = overwrite_check(settings, WRITER_OUTPUT);
    if (error_is_set(refusal))
        return refusal;
    *fd = replacement_open(&file->replacement, settings->output, existing);
    if (*fd < 0 || fstat(*fd, &status) != 0)
        return (struct error){.number = errno};
    settings->outputs.temporary = file_id_of(&status);
    return NO_ERROR;
}

static struct error open_file(struct output_file *file, const struct stat *existing,
                              struct settings *settings, int *fd)
{
    if (existing && is_open_on(STDOUT_FILENO, existing))
        *fd = STDOUT_FILENO;
    else if (existing && is_open_on(STDERR_FILENO, existing))
        *fd = STDERR_FILENO;
    else if (existing && !S_ISREG(existing->st_mode))
        *fd = path_open(AT_FDCWD, settings->output, O_WRONLY);
    else
        return begin_replacement(file, existing, settings, fd);
    return (struct error){.number = *fd < 0 ? errno : 0};
}

static struct verdict open_named(struct output_file *file, struct settings *settings)
{
    const char *name = settings->output;
    const bool is_dash = text_equals(name, "-");
    struct stat status;
    const bool exists = !is_dash && path_stat(AT_FDCWD, name, &status, 0);
    if (!is_dash && !exists && errno != ENOENT)
        return verdict_of_error(name, NULL, errno);
    if (settings_tee_to_stdout(settings) &&
        (is_dash || (exists && !S_ISCHR(status.st_mode) && is_open_on(STDOUT_FILENO, &status))))
        return verdict_of_error(name, "--output cannot be the file that --tee writes to", 0);
    if (exists && !S_ISCHR(status.st_mode) && !S_ISDIR(status.st_mode))
        settings->outputs.replaced = file_id_of(&status);
    const struct verdict refusal = overwrite_check_inputs(settings);
    if (verdict_fails(refusal) || is_dash)
        return refusal;
    int fd = -1;
    const struct error error = open_file(file, exists ? &status : NULL, settings, &fd);
    if (error_is_set(error)) {
        replacement_free(&file->replacement);
        return verdict_of_error(name, error.reason, error.number);
    }
    file->name = name;
    file->output.fd = fd;
    return NO_VERDICT;
}

struct verdict output_file_open(struct output_file *file, struct settings *settings)
{
    const struct verdict refusal =
        settings->output ? open_named(file, settings) : overwrite_check_inputs(settings);
    settings->outputs.redirect = file_id_if_stored(file->output.fd);
    message_follow(&file->output);
    return refusal;
}

static bool fail_to_write(const char *name, int error)
{
    message(name, "write error: %s", strerror(error));
    return false;
}

static bool finish_writing(struct output_file *file)
{
    struct output *output = &file->output;
    if (output_flush(output) && file->replacement.temporary && !io_sync(output->fd))
        output->error = errno;
    if (output->fd > STDERR_FILENO && !io_close(output->fd) && output->error == 0)
        output->error = errno;
    if (output->error != 0)
        return fail_to_write(file->name, output->error);
    return io_close(STDOUT_FILENO) || fail_to_write(NULL, errno);
}

static bool replace_or_keep(struct output_file *file, const struct settings *settings,
                            bool is_complete)
{
    const struct error error =
        is_complete ? overwrite_commit(&file->replacement, settings, WRITER_OUTPUT) : NO_ERROR;
    if (error_is_set(error))
        message_error(file->name, 0, error);
    overwrite_set_aside(&file->replacement, settings, WRITER_OUTPUT);
    return is_complete && !error_is_set(error);
}

bool output_file_close(struct output_file *file, const struct settings *settings,
                       const struct totals *totals)
{
    struct replacement *replacement = &file->replacement;
    message_follow(NULL);
    const bool is_written = finish_writing(file);
    if (!replacement->temporary)
        return is_written;
    bool is_replaced = false;
    if (totals_have_results(totals))
        is_replaced = replace_or_keep(file, settings, is_written && totals_are_complete(totals));
    else
        message(file->name, "left as it was; there was no result to write");
    replacement_free(replacement);
    return is_replaced;
}
