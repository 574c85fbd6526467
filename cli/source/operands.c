/* Operands, and the reading of --files-from. */
#include "source/operands.h"

#include <errno.h>

void operands_init(struct operands *operands, const struct settings *settings)
{
    *operands = (struct operands){
        .settings = settings,
        .list = {.ends = settings->name_list_has_nuls ? ENDS_NUL : ENDS_LF,
                 .decoder.form = FORM_BYTES},
    };
}

static enum pull fail_list(const struct operands *operands, size_t line, struct error error,
                           struct job *job)
{
    const char *name = operands->settings->name_list;
    job_init_notice(job, text_equals(name, "-") ? "standard input" : name,
                    (struct notice){NOTICE_ERROR, error.reason ? line : 0, error});
    return PULL_READY;
}

static enum pull end_list(struct operands *operands, enum line_status status, struct job *job)
{
    struct error error = {0};
    if (status == LINE_HAS_NUL)
        error.reason = "the line holds a NUL byte; for NUL-ended names, use --files0-from";
    else if (status == LINE_TOO_LONG)
        error.reason = LINE_TOO_LONG_TEXT;
    else if (status == LINE_ERROR || !lines_close(&operands->list))
        error.number = errno;
    operands->is_spent = true;
    return error_is_set(error) ? fail_list(operands, operands->list.number + 1, error, job)
                               : PULL_END;
}

static enum pull next_listed(struct operands *operands, bool may_wait, const char **name,
                             struct job *job)
{
    if (!operands->is_list_open && !lines_open(&operands->list, operands->settings->name_list))
        return end_list(operands, LINE_ERROR, job);
    operands->is_list_open = true;

    struct line line;
    const enum line_status status = lines_next(&operands->list, may_wait, &line);
    if (status == LINE_WOULD_WAIT)
        return PULL_WOULD_WAIT;
    if (status != LINE_READY)
        return end_list(operands, status, job);
    if (text_equals(line.text, "-") && settings_list_names_on_stdin(operands->settings))
        return fail_list(operands, line.number,
                         (struct error){.reason = "'-' is the list of names itself"}, job);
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
    (void)lines_close(&operands->list);
}
