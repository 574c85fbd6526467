/* --benchmark: times each kernel of each CRC, and each other hash, in interleaved rounds. */
#include "modes.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"

#include <stdlib.h>

enum { ROUNDS = 25, MOST_CONTENDERS = 32 };

/* Each sample hashes about this much, a call counting as CALL_BYTES more than its size. */
#define SAMPLE_BYTES (2 * MIB)
enum { CALL_BYTES = 64 };

static const struct {
    size_t bytes;
    const char *label;
} sizes[] = {{16, "16 B"},       {64, "64 B"},         {256, "256 B"},       {KIB, "1 KiB"},
             {4 * KIB, "4 KiB"}, {16 * KIB, "16 KiB"}, {64 * KIB, "64 KiB"}, {MIB, "1 MiB"}};

/* Either `crc` or `hash_once` is set. */
struct contender {
    const char *algorithm;
    const char *kernel_name;
    const struct castagnoli_crc *crc;
    uint64_t (*hash_once)(const void *data, size_t size);
    double best[COUNT_OF(sizes)];
};

static size_t list_contenders(struct contender *contenders)
{
    size_t count = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const struct castagnoli_crc *crc;
        for (size_t k = 0; algorithms[i]->is_crc && count < MOST_CONTENDERS &&
                           (crc = castagnoli_crc_get(algorithms[i]->crc, k));
             k++)
            contenders[count++] = (struct contender){algorithms[i]->name,
                                                     castagnoli_crc_kernel_name(crc), .crc = crc};
        const struct hash_ops *ops = algorithms[i]->ops;
        const char *failure = algorithm_load(algorithms[i]);
        if (failure)
            message(algorithms[i]->name, "%s", failure);
        else if (ops)
            contenders[count++] =
                (struct contender){algorithms[i]->name, "", .hash_once = ops->hash_once};
    }
    return count;
}

/* In bytes a nanosecond, which is GB/s. */
static double sample(const struct contender *contender, const uint8_t *data, size_t size)
{
    const size_t calls = MAX(SAMPLE_BYTES / (size + CALL_BYTES), 1);
    const uint64_t start = clock_now();
    for (size_t i = 0; i < calls; i++) {
        if (contender->crc)
            castagnoli_crc_update(contender->crc, 0, data, size);
        else
            contender->hash_once(data, size);
    }
    return (double)(calls * size) / (double)(clock_now() - start + 1);
}

/* Rounds are interleaved, so that a busy moment doesn't fall on one contender. */
static void measure(struct contender *contenders, size_t count, const uint8_t *data)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t size = 0; size < COUNT_OF(sizes); size++) {
            for (struct contender *each = contenders; each < contenders + count; each++) {
                const double speed = sample(each, data, sizes[size].bytes);
                each->best[size] = MAX(each->best[size], speed);
            }
        }
    }
}

static void write_table(struct output *output, const struct contender *contenders, size_t count)
{
    output_format(output, "%-26s", "GB/s, best round");
    for (size_t size = 0; size < COUNT_OF(sizes); size++)
        output_format(output, "%7s", sizes[size].label);
    output_end_record(output, '\n');
    for (const struct contender *each = contenders; each < contenders + count; each++) {
        output_format(output, "%-9s %-16s", each->algorithm, each->kernel_name);
        for (size_t size = 0; size < COUNT_OF(sizes); size++)
            output_format(output, "%7.1f", each->best[size]);
        output_end_record(output, '\n');
    }
}

void benchmark_run(struct output *output)
{
    uint8_t *data = require_memory(aligned_alloc(4 * KIB, MIB));
    for (size_t i = 0; i < MIB; i++)
        data[i] = (uint8_t)(i * i >> 8);

    struct contender contenders[MOST_CONTENDERS + ALGORITHM_COUNT];
    const size_t count = list_contenders(contenders);
    measure(contenders, count, data);
    write_table(output, contenders, count);
    free(data);
}
