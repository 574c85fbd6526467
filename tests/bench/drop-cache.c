/* Usage: drop-cache FILE... Drops the files' data from the page cache, which needs no privilege. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const int fd = open(argv[i], O_RDONLY);
        if (fd < 0 || posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) != 0 || close(fd) != 0)
            err(EXIT_FAILURE, "%s", argv[i]);
    }
    return EXIT_SUCCESS;
}
