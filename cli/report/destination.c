#include "report/destination.h"

#include "base/io.h"
#include "base/message.h"
#include "base/quote.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_open_on(int fd, const struct stat *status)
{
    struct stat opened;
    return fstat(fd, &opened) == 0 && identity_matches(identity_of(&opened), status);
}

/* What is written to a terminal, a socket or /dev/null doesn't come back when it is read. */
static struct identity identity_if_readable_back(int fd)
{
    struct stat status;
    const bool is_stored =
        fstat(fd, &status) == 0 &&
        (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) || S_ISFIFO(status.st_mode));
    return is_stored ? identity_of(&status) : (struct identity){0};
}

static bool is_operand_clear(const char *name, const struct surroundings *around,
                             struct identity output)
{
    struct stat status;
    const bool exists = text_equals(name, "-")
                            ? fstat(STDIN_FILENO, &status) == 0
                            : path_stat(around->data_directory, name, &status, 0);
    const char *refusal = NULL;
    if (exists && identity_matches(output, &status))
        refusal = INPUT_IS_OUTPUT_TEXT;
    else if (exists && identity_matches(around->copy, &status))
        refusal = INPUT_IS_COPY_TEXT;
    if (refusal)
        message(name, "%s", refusal);
    return !refusal;
}

/* Before anything is written. Names that come from lists and walks are refused in their turn. */
static bool are_operands_clear(const struct settings *settings, const struct surroundings *around,
                               struct identity output)
{
    if (settings->mode == MODE_COMBINE || (!output.is_set && !around->copy.is_set))
        return true;
    if (settings_name_no_operand(settings) && !settings->recursive)
        return is_operand_clear("-", around, output);
    for (size_t i = 0; i < settings->operand_count; i++) {
        if (!is_operand_clear(settings->operands[i], around, output))
            return false;
    }
    return true;
}

/* `existing` is null if there is no such file. */
static bool open_file(struct destination *destination, const char *name,
                      const struct stat *existing, struct surroundings *around)
{
    int *fd = &destination->output.fd;
    destination->name = name;
    if (existing && is_open_on(STDOUT_FILENO, existing)) {
        *fd = STDOUT_FILENO;
    } else if (existing && is_open_on(STDERR_FILENO, existing)) {
        *fd = STDERR_FILENO;
    } else if (existing && !S_ISREG(existing->st_mode)) {
        *fd = path_open(AT_FDCWD, name, O_WRONLY);
    } else {
        *fd = replacement_open(&destination->replacement, name, existing);
        struct stat status;
        if (*fd < 0 || fstat(*fd, &status) != 0) {
            message_error(name, errno);
            replacement_free(&destination->replacement, false);
            return false;
        }
        around->temporary = identity_of(&status);
        around->replaced = existing ? identity_of(existing) : (struct identity){0};
    }
    return *fd >= 0 || message_error(name, errno);
}

static bool open_named(struct destination *destination, const struct settings *settings,
                       struct surroundings *around)
{
    const char *name = settings->output;
    const bool is_dash = text_equals(name, "-");
    struct stat status;
    const bool exists = !is_dash && path_stat(AT_FDCWD, name, &status, 0);
    if (!is_dash && !exists && errno != ENOENT)
        return message_error(name, errno);
    if (settings->tee &&
        (is_dash || (exists && !S_ISCHR(status.st_mode) && is_open_on(STDOUT_FILENO, &status)))) {
        message(name, "--output cannot be the file that --tee writes to");
        return false;
    }
    const bool is_stored = exists && !S_ISCHR(status.st_mode) && !S_ISDIR(status.st_mode);
    return are_operands_clear(settings, around,
                              is_stored ? identity_of(&status) : (struct identity){0}) &&
           (is_dash || open_file(destination, name, exists ? &status : NULL, around));
}

bool destination_open(struct destination *destination, const struct settings *settings,
                      struct surroundings *surroundings)
{
    *destination = (struct destination){.output.fd = settings->tee ? STDERR_FILENO : STDOUT_FILENO};
    if (settings->tee)
        surroundings->copy = identity_if_readable_back(STDOUT_FILENO);
    if (settings->output ? !open_named(destination, settings, surroundings)
                         : !are_operands_clear(settings, surroundings, (struct identity){0}))
        return false;
    surroundings->redirect = identity_if_readable_back(destination->output.fd);
    message_follow(&destination->output);
    return true;
}

static bool fail_to_write(const char *name, int error)
{
    message(name, "write error: %s", strerror(error));
    return false;
}

static bool finish_writing(struct destination *destination)
{
    struct output *output = &destination->output;
    if (output_flush(output) && destination->replacement.temporary && !io_sync(output->fd))
        output->error = errno;
    if (output->fd > STDERR_FILENO && !io_close(output->fd) && output->error == 0)
        output->error = errno;
    if (output->error != 0)
        return fail_to_write(destination->name, output->error);
    return io_close(STDOUT_FILENO) || fail_to_write(NULL, errno);
}

static bool replace_or_keep(struct destination *destination, bool is_complete, bool has_results)
{
    struct replacement *replacement = &destination->replacement;
    const bool is_replaced =
        is_complete && has_results &&
        (replacement_commit(replacement) || message_error(destination->name, errno));
    if (!is_replaced && has_results) {
        struct output *text = message_begin(destination->name);
        output_text(text, "left as it was; the results so far are in ");
        quote_for_shell(text, replacement->temporary);
        message_end();
    } else if (!is_replaced) {
        message(destination->name, "left as it was; there was no result to write");
    }
    replacement_free(replacement, has_results);
    return is_replaced;
}

bool destination_close(struct destination *destination, struct outcome outcome)
{
    message_follow(NULL);
    const bool is_written = finish_writing(destination);
    if (!destination->replacement.temporary)
        return is_written;
    return replace_or_keep(destination, is_written && outcome.is_complete, outcome.has_results);
}
