/* Empties a pipe without looking at it: the most that any reader could get from its writer. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 };

int main(void)
{
    const int nowhere = open("/dev/null", O_WRONLY);
    ssize_t count = nowhere < 0 ? -1 : fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
    while (count > 0)
        count = splice(STDIN_FILENO, NULL, nowhere, NULL, PIPE_BYTES, 0);
    if (count < 0)
        err(EXIT_FAILURE, "standard input");
    return EXIT_SUCCESS;
}
