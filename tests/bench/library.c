/*
 * Usage: library LIBCASTAGNOLI [PEER_PREFIX]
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

enum { ROUNDS = 301, RAM_ROUNDS = 21, MOST_CONTENDERS = 16, CALL_BYTES = 64 };
#define SAMPLE_BYTES (3 * MIB)
#define RAM_BYTES (512 * MIB)

static const struct input {
    size_t size;
    size_t offset;
} inputs[] = {{16, 0},      {32, 0},        {64, 0},       {100, 0},      {100, 1},
              {256, 0},     {512, 0},       {KIB, 0},      {1500, 0},     {1500, 3},
              {4 * KIB, 0}, {4 * KIB, 1},   {16 * KIB, 0}, {64 * KIB, 0}, {64 * KIB, 7},
              {100000, 0},  {256 * KIB, 0}, {MIB, 0},      {RAM_BYTES, 0}};

typedef uint32_t data_first_function(const void *data, int size, uint32_t crc);

/* One of the two functions is set. */
struct contender {
    const char *name;
    bool is_peer;
    castagnoli_kernel *crc_first;
    data_first_function *data_first;
    uint32_t inversion; /* ISA-L leaves that to its caller */
    struct samples speeds[COUNT_OF(inputs)];
};

struct field {
    size_t count;
    struct contender contenders[MOST_CONTENDERS];
};

static struct contender *enter(struct field *field, const char *name)
{
    if (field->count == MOST_CONTENDERS)
        errx(EXIT_FAILURE, "too many contenders");
    field->contenders[field->count].name = name;
    return &field->contenders[field->count++];
}

static void load(void *function, void *library, const char *symbol)
{
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        errx(EXIT_FAILURE, "%s", dlerror());
    memcpy(function, &address, sizeof address);
}

static void enter_ours(struct field *field, const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    __typeof__(castagnoli_kernel_name) *kernel_name;
    __typeof__(castagnoli_kernel_find) *kernel_find;
    load(&enter(field, "castagnoli_crc32c")->crc_first, library, "castagnoli_crc32c");
    load(&kernel_name, library, "castagnoli_kernel_name");
    load(&kernel_find, library, "castagnoli_kernel_find");
    for (size_t i = 0; kernel_name(i); i++)
        enter(field, kernel_name(i))->crc_first = kernel_find(kernel_name(i));
}

static void enter_peers(struct field *field, const char *prefix)
{
    static const struct {
        const char *name, *file, *symbol;
        bool is_crc_first;
        uint32_t inversion;
    } peers[] = {{"ISA-L", "libisal.so", "crc32_iscsi", false, UINT32_MAX},
                 {"aws-checksums", "libaws-checksums.so", "aws_checksums_crc32c", false, 0},
                 {"Google", "libcrc32c.so", "crc32c_extend", true, 0}};
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        char path[4096];
        if (snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "/lib/" : "", peers[i].file) <
            0)
            err(EXIT_FAILURE, "%s", prefix);
        void *library = dlopen(path, RTLD_NOW);
        if (!library && i > 0) {
            printf("Left out: %s\n", dlerror());
            continue;
        }
        struct contender *peer = enter(field, peers[i].name);
        peer->is_peer = true;
        peer->inversion = peers[i].inversion;
        load(peers[i].is_crc_first ? (void *)&peer->crc_first : (void *)&peer->data_first, library,
             peers[i].symbol);
    }
}

/* Returns the CRC, so that no contender can be fast by being wrong. */
static uint32_t sample(struct contender *contender, size_t input, const uint8_t *buffer)
{
    const uint8_t *data = buffer + inputs[input].offset;
    const size_t size = inputs[input].size;
    const size_t calls = MAX(SAMPLE_BYTES / (size + CALL_BYTES), 1);
    castagnoli_kernel *const crc_first = contender->crc_first;
    data_first_function *const data_first = contender->data_first;
    const uint32_t inversion = contender->inversion;
    uint32_t crc = 0;

    const uint64_t start = clock_now();
    for (size_t i = 0; crc_first && i < calls; i++)
        crc = crc_first(0, data, size);
    for (size_t i = 0; data_first && i < calls; i++)
        crc = data_first(data, (int)size, inversion);
    samples_add(&contender->speeds[input], (double)(calls * size) / (double)(clock_now() - start));
    return crc ^ inversion;
}

/* Whoever is first warms the cache for the rest, so that moves on with each round. */
static void run_round(struct field *field, size_t round, size_t input, const uint8_t *buffer)
{
    uint32_t first = 0;
    for (size_t i = 0; i < field->count; i++) {
        struct contender *contender = &field->contenders[(round + i) % field->count];
        const uint32_t crc = sample(contender, input, buffer);
        first = i == 0 ? crc : first;
        expect_crc(crc, first, contender->name, inputs[input].size, inputs[input].offset);
    }
}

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

/* With a null `ours` it prints the speeds of `other`; a null `other` is the fastest peer. */
static void print_cell(struct field *field, size_t input, const char *ours, const char *other)
{
    for (size_t percent = 10; percent <= 90; percent += 40) {
        const double theirs = speed_of(field, other, input, percent);
        if (ours)
            printf(" %4.2f", speed_of(field, ours, input, percent) / theirs);
        else
            printf(" %4.1f", theirs);
    }
    printf("  |");
}

static void print_label(size_t input)
{
    printf("\n%9zu +%zu |", inputs[input].size, inputs[input].offset);
}

static void print_results(struct field *field)
{
    printf("\nGB/s: slow decile, median, fast decile\n%14s", "bytes, offset|");
    for (size_t i = 0; i < field->count; i++)
        printf("%-17s|", field->contenders[i].name);
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        print_label(input);
        for (size_t i = 0; i < field->count; i++)
            print_cell(field, input, NULL, field->contenders[i].name);
    }

    const char *three_way =
        speed_of(field, "three-way-clmul", 0, 50) > 0 ? "three-way-clmul" : "three-way";
    const bool has_google = speed_of(field, "Google", 0, 50) > 0;
    printf("\n\nRatios: castagnoli_crc32c to the fastest peer");
    if (has_google)
        printf(" | %s to Google", three_way);
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        print_label(input);
        print_cell(field, input, "castagnoli_crc32c", NULL);
        if (has_google)
            print_cell(field, input, three_way, "Google");
    }
    printf("\n\n");
}

int main(int argc, char **argv)
{
    static struct field field;
    if (argc < 2)
        errx(EXIT_FAILURE, "usage: library LIBCASTAGNOLI [PEER_PREFIX]");
    enter_ours(&field, argv[1]);
    enter_peers(&field, argc > 2 ? argv[2] : "");
    uint8_t *buffer = aligned_alloc(4 * KIB, RAM_BYTES);
    if (!buffer)
        err(EXIT_FAILURE, "the buffer");
    fill_random(buffer, RAM_BYTES);

    const size_t ram = COUNT_OF(inputs) - 1;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t input = 0; input < ram; input++)
            run_round(&field, round, input, buffer);
    }
    for (size_t round = 0; round < RAM_ROUNDS; round++)
        run_round(&field, round, ram, buffer);
    print_results(&field);
    peaks_print(field.contenders[1].name);
    free(buffer);
    return EXIT_SUCCESS;
}
