/* Buffered output of whole records. */
#include "base/output.h"

#include "base/io.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void write_front(struct output *output, size_t size)
{
    if (output->error == 0 && !io_write_all(output->fd, output->buffer, size))
        output->error = errno;
    output->used -= size;
    output->whole = 0;
    memmove(output->buffer, output->buffer + size, output->used);
}

void output_bytes(struct output *output, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (output->used == sizeof output->buffer)
            write_front(output, output->whole > 0 ? output->whole : output->used);
        const size_t count = MIN(size - done, sizeof output->buffer - output->used);
        memcpy(output->buffer + output->used, (const char *)data + done, count);
        output->used += count;
        done += count;
    }
}

void output_text(struct output *output, const char *text)
{
    output_bytes(output, text, strlen(text));
}

void output_format_list(struct output *output, const char *format, va_list arguments)
{
    char text[512];
    if (vsnprintf(text, sizeof text, format, arguments) >= 0)
        output_text(output, text);
    else if (output->error == 0)
        output->error = errno;
}

void output_format(struct output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    output_format_list(output, format, arguments);
    va_end(arguments);
}

void output_end_record(struct output *output, char terminator)
{
    output_bytes(output, &terminator, 1);
    output->whole = output->used;
}

bool output_flush(struct output *output)
{
    write_front(output, output->used);
    return output->error == 0;
}
