/*
 * Usage: lend-pages drain|sized|plain <DATA | READER
 *
 * Copies its input to a pipe with vmsplice(2), which lends pages instead of copying them. It reuses
 * a page when the pipe has drained, or else when twice the pipe's size has been sent: a size that
 * it has set, or the one that it found.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 << 10, PIPE_BLOCKS = 2, RING_BLOCKS = 2 * PIPE_BLOCKS };

static void lend(struct iovec block)
{
    while (block.iov_len > 0) {
        const ssize_t count = vmsplice(STDOUT_FILENO, &block, 1, 0);
        if (count < 0)
            err(EXIT_FAILURE, "vmsplice");
        block = (struct iovec){(char *)block.iov_base + count, block.iov_len - (size_t)count};
    }
}

int main(int argc, char **argv)
{
    static _Alignas(4096) char ring[RING_BLOCKS][BLOCK_BYTES];
    const bool is_sized = argc == 2 && strcmp(argv[1], "sized") == 0;
    const bool drains = argc == 2 && strcmp(argv[1], "drain") == 0;
    if (is_sized && fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BLOCKS * BLOCK_BYTES) < 0)
        err(EXIT_FAILURE, "F_SETPIPE_SZ");
    for (size_t turn = 0;; turn++) {
        char *block = ring[drains ? 0 : turn % RING_BLOCKS];
        const ssize_t count = read(STDIN_FILENO, block, BLOCK_BYTES);
        if (count <= 0)
            return count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        lend((struct iovec){block, (size_t)count});
        for (int held; drains && ioctl(STDOUT_FILENO, FIONREAD, &held) == 0 && held > 0;)
            sched_yield();
    }
}
