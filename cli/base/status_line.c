/* Drawing and erasing the status line. */
#include "base/status_line.h"

#include "base/io.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ERASE_TO_END "\033[K"

/* Global, because a signal handler needs it. */
static atomic_bool is_showing;

void status_line_show(const char *text)
{
    /* The cursor goes back to the margin, so that another program's lines start there. */
    char line[STATUS_LINE_MAX + sizeof ERASE_TO_END "\r\r"];
    if (snprintf(line, sizeof line, "\r%s" ERASE_TO_END "\r", text) < 0)
        return;
    is_showing = true;
    io_write_all(STDERR_FILENO, line, strlen(line));
}

void status_line_erase(void)
{
    if (atomic_exchange(&is_showing, false))
        io_write_all(STDERR_FILENO, "\r" ERASE_TO_END, strlen("\r" ERASE_TO_END));
}
