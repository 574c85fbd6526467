#include "source/operands.h"

#include "base/io.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int operands_open_list(const char *name)
{
    if (!text_equals(name, "-"))
        return path_open(AT_FDCWD, name, O_RDONLY);
    errno = EBADF;
    return io_standard_input();
}

bool operands_close_list(int fd)
{
    return fd <= STDIN_FILENO || io_close(fd);
}

void operands_init(struct operands *operands, const struct settings *settings)
{
    *operands = (struct operands){
        .settings = settings,
        .list_fd = -1,
        .list = {.stream = stream_of_descriptor(&operands->list_fd),
                 .ends = settings->name_list_has_nuls ? ENDS_NUL : ENDS_LF},
    };
}

static enum pull fail_list(const struct operands *operands, struct error error, struct job *job)
{
    const char *name = operands->settings->name_list;
    job_init_error(job, text_equals(name, "-") ? "standard input" : name, error);
    job->notice.line = error.reason ? operands->list.number : 0;
    return PULL_READY;
}

static enum pull end_list(struct operands *operands, enum line_status status, struct job *job)
{
    struct error error = {0};
    if (status == LINE_HAS_NUL)
        error.reason = "the line holds a NUL byte; for NUL-ended names, use --files0-from";
    else if (status == LINE_TOO_LONG)
        error.reason = LINE_TOO_LONG_TEXT;
    else if (status == LINE_ERROR)
        error.number = errno;
    if (!operands_close_list(operands->list_fd) && !error_is_set(error))
        error.number = errno;
    operands->list_fd = -1;
    operands->is_spent = true;
    return error_is_set(error) ? fail_list(operands, error, job) : PULL_END;
}

static enum pull next_listed(struct operands *operands, bool may_wait, const char **name,
                             struct job *job)
{
    if (operands->list_fd < 0)
        operands->list_fd = operands_open_list(operands->settings->name_list);
    if (operands->list_fd < 0)
        return end_list(operands, LINE_ERROR, job);

    struct line line;
    const enum line_status status = lines_next(&operands->list, may_wait, &line);
    if (status == LINE_WOULD_WAIT)
        return PULL_WOULD_WAIT;
    if (status != LINE_READY)
        return end_list(operands, status, job);
    if (text_equals(line.text, "-") && settings_list_names_on_stdin(operands->settings))
        return fail_list(operands, (struct error){.reason = "'-' is the list of names itself"},
                         job);
    *name = line.text;
    return PULL_READY;
}

enum pull operands_next(struct operands *operands, bool may_wait, const char **name,
                        struct job *job)
{
    const struct settings *settings = operands->settings;
    *name = NULL;
    if (operands->is_spent)
        return PULL_END;
    if (settings->name_list)
        return next_listed(operands, may_wait, name, job);
    if (settings->operand_count > 0)
        *name = settings->operands[operands->taken++];
    else
        *name = settings->recursive ? "." : "-";
    operands->is_spent = operands->taken == settings->operand_count;
    return PULL_READY;
}

void operands_free(struct operands *operands)
{
    (void)operands_close_list(operands->list_fd);
    lines_free(&operands->list);
}
