/* Usage: test-kernels CHECK. Runs one check on each kernel of each CRC, against the oracle. */
#include "castagnoli.h"
#include "oracle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Past two blocks of the HIGH tier, and two stripes of all but the 512-bit kernels. */
enum { LONGEST = 24 * 1024, ALIGNMENTS = 64, SEED = 0x5eed5eed };

struct subject {
    const struct oracle *oracle;
    const struct castagnoli_crc *crc;
};

static uint64_t update(const struct subject *subject, uint64_t crc, const void *data, size_t size)
{
    return castagnoli_crc_update(subject->crc, crc, data, size);
}

static uint8_t *map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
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

static void check_prefixes(const struct subject *subject, const uint8_t *data, size_t stride)
{
    uint64_t expected = SEED;
    for (size_t size = 0; size + stride <= LONGEST; size += stride) {
        expect_crc(update(subject, SEED, data, size), expected, "size, stride", size, stride);
        expected = oracle_crc(subject->oracle, expected, data + size, stride);
    }
}

static void check_lengths(const struct subject *subject)
{
    expect_crc(update(subject, SEED, NULL, 0), SEED, "null pointer", 0, 0);
    check_prefixes(subject, random_data(LONGEST), 1);
}

static void check_alignments(const struct subject *subject)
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
            uint64_t expected = oracle_crc(subject->oracle, 0, data + offset, edges[i] - 9);
            for (size_t size = edges[i] - 9; size <= edges[i] + 9; size++) {
                expect_crc(update(subject, 0, data + offset, size), expected, "size, offset", size,
                           offset);
                expected = oracle_crc(subject->oracle, expected, data + offset + size, 1);
            }
        }
        check_prefixes(subject, data + offset, 211);
    }
}

static void check_guard_pages(const struct subject *subject)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t room = (LONGEST + page - 1) / page * page;
    uint8_t *data = random_data(room + 2 * page) + page;
    if (mprotect(data - page, page, PROT_NONE) != 0 || mprotect(data + room, page, PROT_NONE) != 0)
        abort();

    check_prefixes(subject, data, 1);
    const uint64_t whole = oracle_crc(subject->oracle, 0, data, room);
    uint64_t head = 0;
    for (size_t cut = 0; cut < room; cut++) {
        expect_crc(update(subject, head, data + cut, room - cut), whole, "suffix", cut, room);
        head = oracle_crc(subject->oracle, head, data + cut, 1);
    }
}

static void check_splits(const struct subject *subject)
{
    enum { SIZE = 1 << 20 };
    const uint8_t *data = random_data(SIZE);
    const uint64_t whole = oracle_crc(subject->oracle, 0, data, SIZE);
    uint64_t state = SEED;
    for (size_t longest = 4; longest <= SIZE; longest *= 2) {
        uint64_t crc = 0;
        for (size_t done = 0, piece; done < SIZE; done += piece) {
            piece = (size_t)(next_random(&state) % longest);
            piece = piece < SIZE - done ? piece : SIZE - done;
            crc = update(subject, crc, data + done, piece);
        }
        expect_crc(crc, whole, "pieces below", longest, 0);
    }
}

/* Long inputs take other paths. Each ends at a guard page, and starts at another alignment. */
static void check_long(const struct subject *subject)
{
    enum { SIZE = 5 << 20, GUARD = 64 << 10 };
    uint8_t *data = random_data(SIZE + GUARD);
    if (mprotect(data + SIZE, GUARD, PROT_NONE) != 0)
        abort();
    const uint64_t whole = oracle_crc(subject->oracle, 0, data, SIZE);
    uint64_t head = 0;
    for (size_t left = SIZE, step; left > LONGEST; left -= step) {
        expect_crc(update(subject, head, data + SIZE - left, left), whole, "suffix", left, 0);
        step = left > 16 * (size_t)LONGEST ? left / 7 : 997;
        head = oracle_crc(subject->oracle, head, data + SIZE - left, step);
    }
}

/* Untouched pages read as zeros, and take no memory. */
static void check_huge(const struct subject *subject)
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
    const uint64_t expected = oracle_crc(
        subject->oracle,
        oracle_zeros(subject->oracle, oracle_crc(subject->oracle, 0, data, ends), gap), data, ends);
    expect_crc(update(subject, 0, data, gap + 2 * ends), expected, "over 4 GiB", gap, ends);
}

static const struct check {
    const char *name;
    void (*run)(const struct subject *subject);
} checks[] = {
    {"lengths", check_lengths},    {"alignments", check_alignments},
    {"guards", check_guard_pages}, {"splits", check_splits},
    {"long", check_long},          {"huge", check_huge},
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
    const struct check *check = argc == 2 ? find_check(argv[1]) : NULL;
    if (!check) {
        printf("usage: test-kernels CHECK\n");
        return EXIT_FAILURE;
    }
    for (enum castagnoli_algorithm algorithm = 0; algorithm <= CASTAGNOLI_CRC64NVME; algorithm++) {
        struct subject subject = {.oracle = &oracles[algorithm]};
        for (size_t i = 0; (subject.crc = castagnoli_crc_get(algorithm, i)); i++) {
            printf("%s %s: %s\n", subject.oracle->name, castagnoli_crc_kernel_name(subject.crc),
                   check->name);
            check->run(&subject);
        }
    }
    return EXIT_SUCCESS;
}
