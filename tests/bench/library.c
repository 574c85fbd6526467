/*
 * Usage: library LIBCASTAGNOLI LIBCASTAGNOLI_BY_CLANG PEER_PREFIX [CRC]...
 *
 * Times the shared library, each kernel and each peer in interleaved rounds. All are loaded and
 * called alike, through a pointer, on one buffer, each call starting a new CRC.
 */
#include "base/clock.h"
#include "base/macros.h"
#include "castagnoli.h"
#include "oracle.h"
#include "peaks.h"
#include "samples.h"

#include <dlfcn.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 101, RAM_ROUNDS = 11, MOST_CONTENDERS = 16, CALL_BYTES = 64 };
#define WARM_UP_NANOSECONDS 700000
#define SAMPLE_BYTES (2 * MIB)
#define RAM_BYTES (512 * MIB)

static const struct input {
    size_t size;
    size_t offset;
} inputs[] = {{16, 0},        {32, 0},      {64, 0},       {100, 1},      {128, 0},
              {200, 0},       {256, 0},     {320, 0},      {512, 0},      {KIB, 0},
              {1500, 0},      {4 * KIB, 0}, {4 * KIB, 1},  {16 * KIB, 0}, {64 * KIB, 0},
              {256 * KIB, 0}, {MIB, 0},     {RAM_BYTES, 0}};

enum signature { CRC_FIRST_32, CRC_FIRST_64, DATA_FIRST_32, DATA_FIRST_64, HANDLE_FIRST };

struct contender {
    const char *name;
    bool is_peer;
    enum signature signature;
    union {
        void *address;
        uint32_t (*crc_first_32)(uint32_t, const void *, size_t);
        uint64_t (*crc_first_64)(uint64_t, const void *, size_t);
        uint32_t (*data_first_32)(const void *, int, uint32_t);
        uint64_t (*data_first_64)(const void *, int, uint64_t);
        __typeof__(castagnoli_crc_update) *handle_first;
    };
    const struct castagnoli_crc *handle;
    uint32_t inversion; /* ISA-L leaves that to its caller, for CRC-32C */
    struct samples speeds[COUNT_OF(inputs)];
};

struct field {
    enum castagnoli_algorithm algorithm;
    size_t count;
    struct contender contenders[MOST_CONTENDERS];
};

static const struct peer {
    const char *name, *file, *symbol;
    enum castagnoli_algorithm algorithm;
    enum signature signature;
    uint32_t inversion;
} peers[] = {
    {"ISA-L", "libisal.so", "crc32_iscsi", CASTAGNOLI_CRC32C, DATA_FIRST_32, UINT32_MAX},
    {"aws", "libaws-checksums.so", "aws_checksums_crc32c", CASTAGNOLI_CRC32C, DATA_FIRST_32, 0},
    {"Google", "libcrc32c.so", "crc32c_extend", CASTAGNOLI_CRC32C, CRC_FIRST_32, 0},
    {"ISA-L", "libisal.so", "crc32_gzip_refl", CASTAGNOLI_CRC32, CRC_FIRST_32, 0},
    {"aws", "libaws-checksums.so", "aws_checksums_crc32", CASTAGNOLI_CRC32, DATA_FIRST_32, 0},
    {"libdeflate", "libdeflate.so", "libdeflate_crc32", CASTAGNOLI_CRC32, CRC_FIRST_32, 0},
    {"ISA-L", "libisal.so", "crc64_rocksoft_refl", CASTAGNOLI_CRC64NVME, CRC_FIRST_64, 0},
    {"aws", "libaws-checksums.so", "aws_checksums_crc64nvme", CASTAGNOLI_CRC64NVME, DATA_FIRST_64,
     0},
};

static void *find(const char *path, const char *symbol)
{
    void *library = dlopen(path, RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        printf("Left out: %s\n", dlerror());
    return address;
}

static void enter(struct field *field, const char *name, enum signature signature, void *address)
{
    if (field->count == MOST_CONTENDERS)
        errx(EXIT_FAILURE, "too many contenders");
    if (address)
        field->contenders[field->count++] =
            (struct contender){.name = name, .signature = signature, .address = address};
}

static void enter_ours(struct field *field, const char *path, const char *clang_path)
{
    static const char *const symbols[] = {"castagnoli_crc32c", "castagnoli_crc32",
                                          "castagnoli_crc64nvme"};
    const enum signature signature =
        field->algorithm == CASTAGNOLI_CRC64NVME ? CRC_FIRST_64 : CRC_FIRST_32;
    enter(field, "ours", signature, find(path, symbols[field->algorithm]));
    enter(field, "ours, by clang", signature, find(clang_path, symbols[field->algorithm]));

    __typeof__(castagnoli_crc_get) *get;
    __typeof__(castagnoli_crc_kernel_name) *kernel_name;
    *(void **)&get = find(path, "castagnoli_crc_get");
    *(void **)&kernel_name = find(path, "castagnoli_crc_kernel_name");
    if (!get || !kernel_name)
        exit(EXIT_FAILURE);
    const struct castagnoli_crc *handle;
    for (size_t i = 1; (handle = get(field->algorithm, i)); i++) {
        enter(field, kernel_name(handle), HANDLE_FIRST, find(path, "castagnoli_crc_update"));
        field->contenders[field->count - 1].handle = handle;
    }
}

static void *find_peer(const char *prefix, const char *file, const char *symbol)
{
    char path[4096];
    if (snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "/lib/" : "", file) < 0)
        err(EXIT_FAILURE, "%s", prefix);
    return find(path, symbol);
}

/* zlib's CRC-32 is the yardstick for the portable kernel of either 32-bit CRC. */
static void enter_peers(struct field *field, const char *prefix)
{
    for (const struct peer *peer = peers; peer < peers + COUNT_OF(peers); peer++) {
        void *address = peer->algorithm == field->algorithm
                            ? find_peer(prefix, peer->file, peer->symbol)
                            : NULL;
        enter(field, peer->name, peer->signature, address);
        if (address) {
            field->contenders[field->count - 1].is_peer = true;
            field->contenders[field->count - 1].inversion = peer->inversion;
        }
    }
    if (field->algorithm != CASTAGNOLI_CRC64NVME)
        enter(field, "zlib", CRC_FIRST_64, find_peer(prefix, "libz.so", "crc32_z"));
}

#define REPEAT(call)                                                                               \
    for (size_t i = 0; i < calls; i++)                                                             \
        crc = (call);                                                                              \
    return crc

static uint64_t repeat(const struct contender *each, size_t calls, const uint8_t *data, size_t size)
{
    uint64_t crc = 0;
    switch (each->signature) {
    case CRC_FIRST_32:
        REPEAT(each->crc_first_32(0, data, size));
    case CRC_FIRST_64:
        REPEAT(each->crc_first_64(0, data, size));
    case DATA_FIRST_32:
        REPEAT(each->data_first_32(data, (int)size, each->inversion));
    case DATA_FIRST_64:
        REPEAT(each->data_first_64(data, (int)size, 0));
    default:
        REPEAT(each->handle_first(each->handle, 0, data, size));
    }
}

/* An Intel server core runs at a quarter of its speed while it powers up for 512-bit code. */
static void warm_up(const struct contender *each, size_t calls, const uint8_t *data, size_t size)
{
    for (const uint64_t start = clock_now(); clock_now() - start < WARM_UP_NANOSECONDS;)
        repeat(each, calls, data, size);
}

/* A contender may be affected by the one before it, so the first changes with each round. */
static void run_round(struct field *field, size_t round, size_t input, const uint8_t *buffer)
{
    const uint8_t *data = buffer + inputs[input].offset;
    const size_t size = inputs[input].size;
    const size_t calls = MAX(SAMPLE_BYTES / (size + CALL_BYTES), 1);
    const uint64_t ours = repeat(&field->contenders[0], 1, data, size);
    for (size_t i = 0; i < field->count; i++) {
        struct contender *each = &field->contenders[(round + i) % field->count];
        warm_up(each, calls, data, MIN(size, SAMPLE_BYTES));
        const uint64_t start = clock_now();
        const uint64_t crc = repeat(each, calls, data, size) ^ each->inversion;
        samples_add(&each->speeds[input], (double)(calls * size) / (double)(clock_now() - start));
        /* No contender can be fast by being wrong. */
        if (field->algorithm == CASTAGNOLI_CRC32 || strcmp(each->name, "zlib") != 0)
            expect_crc(crc, ours, each->name, size, inputs[input].offset);
    }
}

/* Of the contender with that name or, with none, of the fastest peer. */
static double speed_of(struct field *field, const char *name, size_t input, size_t percent)
{
    double best = 0;
    for (struct contender *each = field->contenders; each < field->contenders + field->count;
         each++) {
        if (name ? strcmp(each->name, name) == 0 : each->is_peer)
            best = MAX(best, samples_percentile(&each->speeds[input], percent));
    }
    return best;
}

static void print_ratios(struct field *field, size_t input, const char *ours, const char *other)
{
    for (size_t percent = 10; percent <= 90; percent += 40) {
        const double theirs = speed_of(field, other, input, percent);
        const double speed = speed_of(field, ours, input, percent);
        if (theirs > 0 && speed > 0)
            printf(" %4.2f", speed / theirs);
        else
            printf("    -");
    }
    printf(" |");
}

static void print_results(struct field *field)
{
    printf("\n%s. Ratios, as slow decile, median and fast decile; then the median GB/s.\n"
           "bytes, offset| to the best peer| clang's to ours| portable : zlib|",
           oracles[field->algorithm].name);
    for (size_t i = 0; i < field->count; i++)
        printf(" %s;", field->contenders[i].name);
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        printf("\n%9zu +%zu | ", inputs[input].size, inputs[input].offset);
        print_ratios(field, input, "ours", NULL);
        print_ratios(field, input, "ours, by clang", "ours");
        print_ratios(field, input, "portable", "zlib");
        for (size_t i = 0; i < field->count; i++)
            printf(" %4.1f", speed_of(field, field->contenders[i].name, input, 50));
    }
    printf("\n\n");
}

static void race(struct field *field, const uint8_t *buffer)
{
    const size_t ram = COUNT_OF(inputs) - 1;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t input = 0; input < ram; input++)
            run_round(field, round, input, buffer);
    }
    for (size_t round = 0; round < RAM_ROUNDS; round++)
        run_round(field, round, ram, buffer);
    print_results(field);
}

int main(int argc, char **argv)
{
    static struct field field;
    if (argc < 4)
        errx(EXIT_FAILURE,
             "usage: library LIBCASTAGNOLI LIBCASTAGNOLI_BY_CLANG PEER_PREFIX [CRC]...");
    uint8_t *buffer = aligned_alloc(4 * KIB, RAM_BYTES);
    if (!buffer)
        err(EXIT_FAILURE, "the buffer");
    fill_random(buffer, RAM_BYTES);

    for (field.algorithm = 0; field.algorithm <= CASTAGNOLI_CRC64NVME; field.algorithm++) {
        bool is_wanted = argc == 4;
        for (int i = 4; i < argc; i++)
            is_wanted |= strcmp(argv[i], oracles[field.algorithm].name) == 0;
        if (!is_wanted)
            continue;
        field.count = 0;
        enter_ours(&field, argv[1], argv[2]);
        enter_peers(&field, argv[3]);
        race(&field, buffer);
    }
    peaks_print(castagnoli_kernel_name(0));
    free(buffer);
    return EXIT_SUCCESS;
}
