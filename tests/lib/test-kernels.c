/* Usage: test-kernels CHECK NAME... Runs one check on each named kernel, against the bitwise
 * oracle. */
#include "castagnoli.h"
#include "oracle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Past two blocks of every kernel, the HIGH tier's included. */
enum { LONGEST = 24 * 1024, ALIGNMENTS = 64, SEED = 0x5eed5eed };

static uint8_t *map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        perror("mmap");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static uint8_t *random_data(size_t size)
{
    uint8_t *data = map(size);
    fill_random(data, size);
    return data;
}

static void check_prefixes(castagnoli_kernel *kernel, const uint8_t *data, size_t stride)
{
    uint32_t expected = SEED;
    for (size_t size = 0; size + stride <= LONGEST; size += stride) {
        expect_crc(kernel(SEED, data, size), expected, "size, stride", size, stride);
        expected = oracle_crc(expected, data + size, stride);
    }
}

static void check_lengths(castagnoli_kernel *kernel)
{
    expect_crc(kernel(SEED, NULL, 0), SEED, "null pointer", 0, 0);
    check_prefixes(kernel, random_data(LONGEST), 1);
}

static void check_alignments(castagnoli_kernel *kernel)
{
    const size_t edges[] = {16,
                            224,
                            3 * CASTAGNOLI_CHUNK_LOW,
                            3 * CASTAGNOLI_CHUNK_MIDDLE,
                            3 * CASTAGNOLI_CHUNK_HIGH,
                            6 * CASTAGNOLI_CHUNK_HIGH};
    const uint8_t *data = random_data(LONGEST + ALIGNMENTS);
    for (size_t offset = 0; offset < ALIGNMENTS; offset++) {
        for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
            uint32_t expected = oracle_crc(0, data + offset, edges[i] - 9);
            for (size_t size = edges[i] - 9; size <= edges[i] + 9; size++) {
                expect_crc(kernel(0, data + offset, size), expected, "size, offset", size, offset);
                expected = oracle_crc(expected, data + offset + size, 1);
            }
        }
        check_prefixes(kernel, data + offset, 211);
    }
}

static void check_guard_pages(castagnoli_kernel *kernel)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t room = (LONGEST + page - 1) / page * page;
    uint8_t *data = random_data(room + 2 * page) + page;
    if (mprotect(data - page, page, PROT_NONE) != 0 || mprotect(data + room, page, PROT_NONE) != 0)
        abort();

    check_prefixes(kernel, data, 1);
    const uint32_t whole = oracle_crc(0, data, room);
    uint32_t head = 0;
    for (size_t cut = 0; cut < room; cut++) {
        expect_crc(kernel(head, data + cut, room - cut), whole, "suffix", cut, room);
        head = oracle_crc(head, data + cut, 1);
    }
}

static void check_splits(castagnoli_kernel *kernel)
{
    enum { SIZE = 1 << 20 };
    const uint8_t *data = random_data(SIZE);
    const uint32_t whole = oracle_crc(0, data, SIZE);
    uint64_t state = SEED;
    for (size_t longest = 4; longest <= SIZE; longest *= 2) {
        uint32_t crc = 0;
        for (size_t done = 0, piece; done < SIZE; done += piece) {
            piece = (size_t)(next_random(&state) % longest);
            piece = piece < SIZE - done ? piece : SIZE - done;
            crc = kernel(crc, data + done, piece);
        }
        expect_crc(crc, whole, "pieces below", longest, 0);
    }
}

/* Untouched pages read as zeros, and take no memory. */
static void check_huge(castagnoli_kernel *kernel)
{
    const size_t ends = 100003;
    const size_t gap = UINT32_MAX;
    if (gap + 2 * ends < gap) {
        printf("this target can't address 4 GiB\n");
        exit(EXIT_FAILURE);
    }
    uint8_t *data = map(gap + 2 * ends);
    fill_random(data, ends);
    fill_random(data + ends + gap, ends);
    const uint32_t expected = oracle_crc(oracle_zeros(oracle_crc(0, data, ends), gap), data, ends);
    expect_crc(kernel(0, data, gap + 2 * ends), expected, "over 4 GiB", gap, ends);
}

static const struct check {
    const char *name;
    void (*run)(castagnoli_kernel *kernel);
} checks[] = {
    {"lengths", check_lengths},    {"alignments", check_alignments},
    {"guards", check_guard_pages}, {"splits", check_splits},
    {"huge", check_huge},
};

static const struct check *find_check(const char *name)
{
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        if (strcmp(name, checks[i].name) == 0)
            return &checks[i];
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const struct check *check = argc > 2 ? find_check(argv[1]) : NULL;
    if (!check) {
        printf("usage: test-kernels CHECK NAME...\n");
        return EXIT_FAILURE;
    }
    for (int i = 2; i < argc; i++) {
        castagnoli_kernel *kernel = castagnoli_kernel_find(argv[i]);
        printf("%s: %s\n", argv[i], kernel ? check->name : "no such kernel");
        if (!kernel)
            return EXIT_FAILURE;
        check->run(kernel);
    }
    return EXIT_SUCCESS;
}
