/* Opens and closes the place where results go, and keeps it apart from the inputs. */
#include "report/output_file.h"

#include "base/io.h"
#include "base/message.h"
#include "base/output.h"
#include "base/text.h"
#include "manifest/stamps.h"
#include "source/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_open_on(int fd, const struct stat *status)
{
    struct stat opened;
    return fstat(fd, &opened) == 0 && file_id_matches(file_id_of(&opened), status);
}

static struct verdict check_operand(const struct settings *settings, const char *name)
{
    struct stat status;
    const bool exists = text_equals(name, "-")
                            ? fstat(STDIN_FILENO, &status) == 0
                            : path_stat(settings->directory_fd, name, &status, 0);
    const struct own_file own =
        exists ? own_file(settings, name, &status, false) : (struct own_file){0};
    return own.reason && !own.is_left_out ? verdict_of_error(name, own.reason, 0) : NO_VERDICT;
}

/* Operands are checked before anything is written. Names from lists and walks are checked later. */
static struct verdict check_operands(const struct settings *settings)
{
    struct verdict refusal = NO_VERDICT;
    if (settings->mode == MODE_COMBINE ||
        (!settings->outputs.replaced.is_set && !settings->outputs.copy.is_set))
        return refusal;
    if (settings_name_no_operand(settings) && !settings->recursive)
        return check_operand(settings, "-");
    for (size_t i = 0; i < settings->operand_count && !verdict_fails(refusal); i++)
        refusal = check_operand(settings, settings->operands[i]);
    return refusal;
}

/* New sums would replace a rotten file's good one. */
static struct verdict check_for_stamps(const char *name)
{
    int error;
    if (stamps_are_in(name, &error))
        return verdict_of_error(
            name, "this manifest has stamps, and --output would lose its sums; use --update", 0);
    return error != 0 ? verdict_of_error(name, "cannot tell whether it has stamps", error)
                      : NO_VERDICT;
}

/* `existing` is null if there is no such file. Returns the descriptor, or -1. */
static int open_file(struct output_file *file, const char *name, const struct stat *existing,
                     struct settings *settings)
{
    if (existing && is_open_on(STDOUT_FILENO, existing))
        return STDOUT_FILENO;
    if (existing && is_open_on(STDERR_FILENO, existing))
        return STDERR_FILENO;
    if (existing && !S_ISREG(existing->st_mode))
        return path_open(AT_FDCWD, name, O_WRONLY);
    struct stat status;
    const int fd = replacement_open(&file->replacement, name, existing);
    if (fd < 0 || fstat(fd, &status) != 0)
        return -1;
    settings->outputs.temporary = file_id_of(&status);
    return fd;
}

static struct verdict open_named(struct output_file *file, struct settings *settings)
{
    const char *name = settings->output;
    const bool is_dash = text_equals(name, "-");
    struct stat status;
    const bool exists = !is_dash && path_stat(AT_FDCWD, name, &status, 0);
    if (!is_dash && !exists && errno != ENOENT)
        return verdict_of_error(name, NULL, errno);
    if (settings_copy_to_stdout(settings) &&
        (is_dash || (exists && !S_ISCHR(status.st_mode) && is_open_on(STDOUT_FILENO, &status))))
        return verdict_of_error(name, "--output cannot be the file that --tee writes to", 0);
    if (exists && !S_ISCHR(status.st_mode) && !S_ISDIR(status.st_mode))
        settings->outputs.replaced = file_id_of(&status);
    struct verdict refusal = check_operands(settings);
    if (!verdict_fails(refusal) && exists && S_ISREG(status.st_mode))
        refusal = check_for_stamps(name);
    if (verdict_fails(refusal) || is_dash)
        return refusal;
    const int fd = open_file(file, name, exists ? &status : NULL, settings);
    if (fd < 0) {
        refusal = verdict_of_error(name, NULL, errno);
        replacement_free(&file->replacement);
        return refusal;
    }
    file->name = name;
    file->output.fd = fd;
    return NO_VERDICT;
}

struct verdict output_file_open(struct output_file *file, struct settings *settings)
{
    const struct verdict refusal =
        settings->output ? open_named(file, settings) : check_operands(settings);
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

static bool replace_or_keep(struct output_file *file, bool is_complete, bool has_results)
{
    struct replacement *replacement = &file->replacement;
    const bool is_replaced = is_complete && has_results &&
                             (replacement_commit(replacement) || message_errno(file->name));
    if (!is_replaced && has_results) {
        struct output *text = message_begin(file->name);
        output_text(text, "left as it was; the results so far are in ");
        output_name(text, replacement->temporary);
        message_end();
        replacement_keep_temporary(replacement);
    } else if (!is_replaced) {
        message(file->name, "left as it was; there was no result to write");
    }
    const bool is_synced = is_replaced && replacement_sync(replacement);
    if (is_replaced && !is_synced)
        message(file->name, REPLACEMENT_UNSYNCED_TEXT ": %s", strerror(errno));
    replacement_free(replacement);
    return is_synced;
}

bool output_file_close(struct output_file *file, const struct totals *totals)
{
    message_follow(NULL);
    const bool is_written = finish_writing(file);
    if (!file->replacement.temporary)
        return is_written;
    return replace_or_keep(file, is_written && totals_are_complete(totals),
                           totals_have_results(totals));
}
