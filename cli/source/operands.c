/* Operands, and the reading of --files-from. */
#include "source/operands.h"

#include <errno.h>

void operands_init(struct operands *operands, const struct settings *settings)
{
    *operands = (struct operands){
        .settings = settings,
        .list = {.ends = settings->name_list_has_nuls ? ENDS_NUL : ENDS_TEXT,
                 .decoder.form = settings->name_list_has_nuls ? FORM_BYTES : FORM_UNKNOWN},
    };
    resolver_init_for_operands(&operands->resolver, settings);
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
    else if (status == LINE_ERROR && errno == EILSEQ)
        error.reason = DECODER_INVALID_TEXT;
    else if (status == LINE_ERROR || !lines_close(&operands->list))
        error.number = errno;
    operands->is_spent = true;
    return error_is_set(error) ? fail_list(operands, operands->list.number + 1, error, job)
                               : PULL_END;
}

/*
 * A name that exists as it is written is taken so. Otherwise a CR, a byte-order mark and a blank
 * line are the text file's own. Returns null for a blank line.
 */
static const char *name_in(struct operands *operands, const struct line *line, struct error *error)
{
    struct resolver *resolver = &operands->resolver;
    char *const end = line->text + strlen(line->text);
    const char *name = lines_skip_marks(line->text);
    const bool is_blank = text_is_made_of(name, TEXT_BLANKS);
    if (line->had_cr || name > line->text || is_blank) {
        stpcpy(end, line->had_cr ? "\r" : "");
        if (!resolver_lacks(resolver, line->text, error))
            return line->text;
        *end = '\0';
    }
    if (is_blank)
        return NULL;
    struct request request = {.spelling = SPELLING_LOOSE};
    name = resolve(resolver, name, &request);
    *error = request.refusal;
    return name;
}

static enum pull next_listed(struct operands *operands, bool may_wait, const char **name,
                             struct job *job)
{
    if (!operands->is_list_open && !lines_open(&operands->list, operands->settings->name_list))
        return end_list(operands, LINE_ERROR, job);
    operands->is_list_open = true;

    struct line line;
    struct error error = {0};
    const char *listed = NULL;
    while (!listed) {
        const enum line_status status = lines_next(&operands->list, may_wait, &line);
        if (status != LINE_READY)
            return status == LINE_WOULD_WAIT ? PULL_WOULD_WAIT : end_list(operands, status, job);
        listed = operands->list.ends == ENDS_NUL ? line.text : name_in(operands, &line, &error);
    }
    if (text_equals(listed, "-") && settings_list_names_on_stdin(operands->settings))
        return fail_list(operands, line.number,
                         (struct error){.reason = "'-' is the list of names itself"}, job);
    if (error_is_set(error))
        job_init_error(job, listed, error);
    else
        *name = listed;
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
    resolver_free(&operands->resolver);
}
