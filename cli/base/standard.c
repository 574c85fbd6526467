#include "base/standard.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

/* Global, as the descriptor is. */
static bool input_is_closed;
static atomic_bool input_was_missed;

bool standard_reserve(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) >= 0)
            continue;
        if (fd == STDIN_FILENO)
            input_is_closed = true;
        /* Not /dev/null: then /dev/stdin would have a sum, and /dev/stdout would take writes. */
        if (open("/", O_RDONLY) != fd)
            return false;
    }
    return true;
}

int standard_input(void)
{
    if (!input_is_closed)
        return STDIN_FILENO;
    input_was_missed = true;
    return -1;
}

bool standard_input_was_missed(void)
{
    return input_was_missed;
}
