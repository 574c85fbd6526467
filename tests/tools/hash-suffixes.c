/*
 * Usage: hash-suffixes KERNEL <DATA
 *
 * Prints the MD5 of each suffix of DATA, from the shortest, so that no two lanes have the same
 * bytes or length. It does so twice: with DATA just after a page that can't be read, and just
 * before one. The second time, each suffix comes in two pieces.
 */
#include "digest/algorithm.h"
#include "digest/md5.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_BYTES = 1000 };

static void print_suffixes(struct md5_batch *batch, const uint8_t *data, size_t size, size_t thirds)
{
    static struct md5 streams[MOST_BYTES + 1];
    for (size_t length = 0; length <= size; length++) {
        md5_ops.reset(&streams[length]);
        md5_batch_add(batch, &streams[length], data + size - length, length * thirds / 3);
    }
    md5_batch_run(batch);
    for (size_t length = 0; length <= size; length++) {
        const size_t rest = length - length * thirds / 3;
        md5_batch_add(batch, &streams[length], data + size - rest, rest);
    }
    md5_batch_run(batch);
    for (size_t length = 0; length <= size; length++) {
        uint8_t digest[16];
        md5_ops.finish(&streams[length], digest);
        for (size_t i = 0; i < sizeof digest; i++)
            printf("%02x%s", digest[i], i + 1 < sizeof digest ? "" : "\n");
    }
}

int main(int argc, char **argv)
{
    struct md5_batch batch = {.kernel_name = argc == 2 ? argv[1] : ""};
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_READ | PROT_WRITE) != 0)
        err(EXIT_FAILURE, "mmap");
    const size_t size = fread(pages + page, 1, MOST_BYTES, stdin);
    print_suffixes(&batch, pages + page, size, 3);
    print_suffixes(&batch, memmove(pages + 2 * page - size, pages + page, size), size, 2);
    if (batch.kernel && strcmp(batch.kernel->name, batch.kernel_name) != 0)
        errx(EXIT_FAILURE, "no kernel '%s'", batch.kernel_name);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
