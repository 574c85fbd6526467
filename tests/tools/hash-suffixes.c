/*
 * Usage: hash-suffixes ALGORITHM KERNEL <DATA
 *
 * Prints the sum of each suffix of DATA, from the shortest, so that no two lanes have the same
 * bytes or length. It does so twice: with DATA just after a page that can't be read, and just
 * before one. The second time, each suffix comes in two pieces.
 */
#include "base/macros.h"
#include "digest/algorithm.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_BYTES = 16384 };

static void print_suffixes(const struct algorithm *algorithm, struct multibuffer *multibuffer,
                           const uint8_t *data, size_t size, size_t thirds)
{
    static void *states[MOST_BYTES + 1];
    for (size_t length = 0; length <= size; length++) {
        if (!states[length] && !(states[length] = algorithm->ops->create()))
            err(EXIT_FAILURE, "create");
        algorithm->ops->reset(states[length]);
        algorithm->blocks->add(multibuffer, states[length], data + size - length,
                               length * thirds / 3);
    }
    multibuffer_run(multibuffer);
    for (size_t length = 0; length <= size; length++) {
        const size_t rest = length - length * thirds / 3;
        algorithm->blocks->add(multibuffer, states[length], data + size - rest, rest);
    }
    multibuffer_run(multibuffer);
    for (size_t length = 0; length <= size; length++) {
        uint8_t digest[DIGEST_MAX_BYTES];
        algorithm->ops->finish(states[length], digest);
        for (size_t i = 0; i < algorithm->size; i++)
            printf("%02x%s", digest[i], i + 1 < algorithm->size ? "" : "\n");
    }
}

static bool has_kernel(const struct algorithm *algorithm, const char *name)
{
    size_t i = 0;
    while (algorithm_kernel(algorithm, i) && strcmp(algorithm_kernel(algorithm, i), name) != 0)
        i++;
    return algorithm_kernel(algorithm, i) != NULL;
}

int main(int argc, char **argv)
{
    const struct algorithm *algorithm =
        argc == 3 ? algorithm_named(argv[1], strlen(argv[1])) : NULL;
    if (!algorithm || !has_kernel(algorithm, argv[2]))
        errx(EXIT_FAILURE, "no such algorithm or kernel");
    struct multibuffer multibuffer = {.kernel_name = argv[2]};
    const size_t page = MAX((size_t)sysconf(_SC_PAGESIZE), MOST_BYTES); /* or several */
    uint8_t *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_READ | PROT_WRITE) != 0)
        err(EXIT_FAILURE, "mmap");
    const size_t size = fread(pages + page, 1, MOST_BYTES, stdin);
    print_suffixes(algorithm, &multibuffer, pages + page, size, 3);
    print_suffixes(algorithm, &multibuffer, memmove(pages + 2 * page - size, pages + page, size),
                   size, 2);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
