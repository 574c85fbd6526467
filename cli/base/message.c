/* Messages, kept in order with the results, and the status line that they erase. */
#include "base/message.h"

#include "base/io.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* These are global because the process has only one standard error. */
static struct output errors;
static struct output *followed;
static atomic_bool is_status_showing;
static const char *program = PROGRAM_NAME;

const char *message_program(void)
{
    return program;
}

void message_set_program(const char *name)
{
    program = name;
}

void message_follow(struct output *results)
{
    followed = results;
}

struct output *message_begin_bare(void)
{
    status_line_erase();
    errors.fd = STDERR_FILENO;
    if (followed && !output_flush(followed))
        errors.fd = -1;
    return &errors;
}

struct output *message_begin(const char *name)
{
    output_format(message_begin_bare(), "%s: ", program);
    if (name) {
        output_name(&errors, name);
        output_text(&errors, ": ");
    }
    return &errors;
}

void message_end(void)
{
    output_end_record(&errors, '\n');
    output_flush(&errors);
    if (errors.fd < 0)
        errors.error = 0;
}

bool message_end_usage(void)
{
    errors.fd = STDERR_FILENO;
    if (errors.used > 0)
        output_end_record(&errors, '\n');
    output_format(&errors, "Try '%s --help' for more information.", program);
    message_end();
    return false;
}

void message(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    output_format_list(message_begin(name), format, arguments);
    va_end(arguments);
    message_end();
}

void message_error(const char *name, size_t line, struct error error)
{
    struct output *output = message_begin(name);
    if (line > 0)
        output_format(output, "%zu: ", line);
    if (error.reason)
        output_text(output, error.reason);
    if (error.number != 0)
        output_format(output, "%s%s", error.reason ? ": " : "", strerror(error.number));
    message_end();
}

bool message_errno(const char *name)
{
    message_error(name, 0, (struct error){.number = errno});
    return false;
}

bool message_all_delivered(void)
{
    return errors.error == 0;
}

#define ERASE_TO_END "\033[K"

void status_line_show(const char *text)
{
    /* The cursor goes back to the margin, so that another program's lines start there. */
    char line[STATUS_LINE_MAX + sizeof ERASE_TO_END "\r\r"];
    if (snprintf(line, sizeof line, "\r%s" ERASE_TO_END "\r", text) < 0)
        return;
    is_status_showing = true;
    io_write_all(STDERR_FILENO, line, strlen(line));
}

void status_line_erase(void)
{
    if (atomic_exchange(&is_status_showing, false))
        io_write_all(STDERR_FILENO, "\r" ERASE_TO_END, strlen("\r" ERASE_TO_END));
}
