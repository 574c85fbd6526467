/*
 * Usage: make-test-tree DIRECTORY SEED COUNT even|wild
 *
 * Makes COUNT files of random bytes. Even ones have about 4 KiB, 200 to a directory. Wild ones have
 * odd names, depths and sizes, and some are large or sparse.
 */
#include "oracle.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STOCK_BYTES = 8 << 20, FILES_IN_A_DIRECTORY = 200, DEEPEST = 8 };

struct grower {
    uint64_t random;
    uint8_t stock[STOCK_BYTES];
};

static size_t below(struct grower *grower, size_t limit)
{
    return (size_t)(next_random(&grower->random) % limit);
}

static void enter(const char *name)
{
    if ((mkdir(name, 0777) != 0 && errno != EEXIST) || chdir(name) != 0)
        err(EXIT_FAILURE, "%s", name);
}

static void make_file(struct grower *grower, const char *name, size_t hole, size_t size)
{
    const uint8_t *data = grower->stock + below(grower, STOCK_BYTES - size);
    const int fd = open(name, O_WRONLY | O_CREAT, 0666);
    if (fd < 0 || pwrite(fd, data, size, (off_t)hole) != (ssize_t)size || close(fd) != 0)
        err(EXIT_FAILURE, "%s", name);
}

static const char *numbered(char name[32], const char *stem, size_t number)
{
    if (snprintf(name, 32, "%s%zu", stem, number) < 0)
        err(EXIT_FAILURE, "%s", stem);
    return name;
}

static void grow_even(struct grower *grower, size_t count)
{
    char name[32];
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && i % FILES_IN_A_DIRECTORY == 0)
            enter("..");
        if (i % FILES_IN_A_DIRECTORY == 0)
            enter(numbered(name, "d", i));
        make_file(grower, numbered(name, "f", i), 0, 3072 + below(grower, 2048));
    }
}

static void grow_wild(struct grower *grower, size_t count)
{
    static const char *const stems[] = {"a", "a.", "a ", "a\\", "a\n", "\xff", "*", " ", "-", "A"};
    char name[32];
    for (size_t i = 0, depth = 0; i < count; i++) {
        numbered(name, stems[below(grower, sizeof stems / sizeof *stems)], i);
        const size_t choice = below(grower, 40);
        if (choice < 3 && depth < DEEPEST) {
            enter(name);
            depth++;
        } else if (choice < 6 && depth > 0) {
            enter("..");
            depth--;
        }
        const size_t hole = choice == 6 ? below(grower, STOCK_BYTES) : 0;
        make_file(grower, name, hole, below(grower, choice == 7 ? STOCK_BYTES : 9000));
    }
}

int main(int argc, char **argv)
{
    static struct grower grower;
    if (argc != 5)
        errx(EXIT_FAILURE, "usage: make-test-tree DIRECTORY SEED COUNT even|wild");
    grower.random = strtoull(argv[2], NULL, 10) * 0x9e3779b97f4a7c15 | 1;
    fill_random(grower.stock, STOCK_BYTES);
    enter(argv[1]);
    (strcmp(argv[4], "wild") == 0 ? grow_wild : grow_even)(&grower, strtoul(argv[3], NULL, 10));
    return EXIT_SUCCESS;
}
