/* Diagnostics, kept in order with the results. */
#include "base/message.h"

#include "base/quote.h"
#include "base/status_line.h"

#include <string.h>
#include <unistd.h>

/* Global, as standard error is. */
static struct output errors;
static struct output *followed;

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
    output_text(message_begin_bare(), PROGRAM_NAME ": ");
    if (name) {
        quote_for_shell(&errors, name);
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
    output_text(&errors, "Try '" PROGRAM_NAME " --help' for more information.");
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

bool message_error(const char *name, int error)
{
    message(name, "%s", strerror(error));
    return false;
}

bool message_all_delivered(void)
{
    return errors.error == 0;
}
