/* Opens and closes the place where results go, and keeps it apart from the inputs. */
#include "report/output_file.h"

#include "base/io.h"
#include "base/message.h"
#include "base/output.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_open_on(int fd, const struct stat *status)
{
    struct stat opened;
    return fstat(fd, &opened) == 0 && file_id_matches(file_id_of(&opened), status);
}

/* What is written to a terminal, a socket or /dev/null doesn't come back when it is read. */
static struct file_id id_if_readable_back(int fd)
{
    struct stat status;
    const bool is_stored =
        fstat(fd, &status) == 0 &&
        (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) || S_ISFIFO(status.st_mode));
    return is_stored ? file_id_of(&status) : (struct file_id){0};
}

static bool is_operand_clear(const char *name, const struct settings *settings,
                             struct file_id output)
{
    struct stat status;
    const bool exists = text_equals(name, "-")
                            ? fstat(STDIN_FILENO, &status) == 0
                            : path_stat(settings->directory_fd, name, &status, 0);
    const char *refusal = NULL;
    if (exists && file_id_matches(output, &status))
        refusal = INPUT_IS_OUTPUT_TEXT;
    else if (exists && file_id_matches(settings->outputs.copy, &status))
        refusal = INPUT_IS_COPY_TEXT;
    if (refusal)
        message(name, "%s", refusal);
    return !refusal;
}

/* Operands are checked before anything is written. Names from lists and walks are checked later. */
static bool are_operands_clear(const struct settings *settings, struct file_id output)
{
    if (settings->mode == MODE_COMBINE || (!output.is_set && !settings->outputs.copy.is_set))
        return true;
    if (settings_name_no_operand(settings) && !settings->recursive)
        return is_operand_clear("-", settings, output);
    for (size_t i = 0; i < settings->operand_count; i++) {
        if (!is_operand_clear(settings->operands[i], settings, output))
            return false;
    }
    return true;
}

/* `existing` is null if there is no such file. */
static bool open_file(struct output_file *file, const char *name, const struct stat *existing,
                      struct settings *settings)
{
    int *fd = &file->output.fd;
    file->name = name;
    if (existing && is_open_on(STDOUT_FILENO, existing)) {
        *fd = STDOUT_FILENO;
    } else if (existing && is_open_on(STDERR_FILENO, existing)) {
        *fd = STDERR_FILENO;
    } else if (existing && !S_ISREG(existing->st_mode)) {
        *fd = path_open(AT_FDCWD, name, O_WRONLY);
    } else {
        *fd = replacement_open(&file->replacement, name, existing);
        struct stat status;
        if (*fd < 0 || fstat(*fd, &status) != 0) {
            message_errno(name);
            replacement_free(&file->replacement);
            return false;
        }
        settings->outputs.temporary = file_id_of(&status);
        settings->outputs.replaced = existing ? file_id_of(existing) : (struct file_id){0};
    }
    return *fd >= 0 || message_errno(name);
}

static bool open_named(struct output_file *file, struct settings *settings)
{
    const char *name = settings->output;
    const bool is_dash = text_equals(name, "-");
    struct stat status;
    const bool exists = !is_dash && path_stat(AT_FDCWD, name, &status, 0);
    if (!is_dash && !exists && errno != ENOENT)
        return message_errno(name);
    if (settings->tee &&
        (is_dash || (exists && !S_ISCHR(status.st_mode) && is_open_on(STDOUT_FILENO, &status)))) {
        message(name, "--output cannot be the file that --tee writes to");
        return false;
    }
    const bool is_stored = exists && !S_ISCHR(status.st_mode) && !S_ISDIR(status.st_mode);
    return are_operands_clear(settings, is_stored ? file_id_of(&status) : (struct file_id){0}) &&
           (is_dash || open_file(file, name, exists ? &status : NULL, settings));
}

bool output_file_open(struct output_file *file, struct settings *settings)
{
    *file = (struct output_file){.output.fd = settings->tee ? STDERR_FILENO : STDOUT_FILENO};
    if (settings->tee)
        settings->outputs.copy = id_if_readable_back(STDOUT_FILENO);
    if (settings->output ? !open_named(file, settings)
                         : !are_operands_clear(settings, (struct file_id){0}))
        return false;
    settings->outputs.redirect = id_if_readable_back(file->output.fd);
    message_follow(&file->output);
    return true;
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
