/* --benchmark: times each kernel of each CRC, and each other hash, in interleaved rounds. */
#include "modes.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "digest/multibuffer.h"

#include <stdlib.h>

enum { ROUNDS = 7, MOST_CONTENDERS = 64 };

/*
 * A sample hashes about SAMPLE_BYTES. Each call is counted as CALL_BYTES more than its size, so
 * that samples of tiny inputs don't take far longer than the others.
 */
#define SAMPLE_BYTES (2 * MIB)
enum { CALL_BYTES = 64 };

static const struct {
    size_t bytes;
    const char *label;
} sizes[] = {{16, "16 B"},       {64, "64 B"},         {256, "256 B"},       {KIB, "1 KiB"},
             {4 * KIB, "4 KiB"}, {16 * KIB, "16 KiB"}, {64 * KIB, "64 KiB"}, {MIB, "1 MiB"}};

struct contender {
    const struct algorithm *algorithm;
    const char *kernel; /* or null, for one message of a hash that is no CRC */
    double best[COUNT_OF(sizes)];
};

static size_t list_contenders(struct contender *contenders)
{
    size_t count = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const struct algorithm *algorithm = algorithms[i];
        const char *kernel;
        if (algorithm_load(algorithm))
            message(algorithm->name, "%s", algorithm_load(algorithm));
        else if (algorithm->ops)
            contenders[count++] = (struct contender){.algorithm = algorithm};
        for (size_t k = 0; count < MOST_CONTENDERS && (kernel = algorithm_kernel(algorithm, k));
             k++)
            contenders[count++] = (struct contender){algorithm, .kernel = kernel};
    }
    return count;
}

/* Hashes the data once with each state. With a multibuffer, they run in lanes. */
static void hash_messages(const struct algorithm *algorithm, void *const *states, size_t count,
                          struct multibuffer *multibuffer, const uint8_t *data, size_t size)
{
    const struct hash_ops *ops = algorithm->ops;
    for (size_t i = 0; i < count; i++) {
        ops->reset(states[i]);
        if (count > 1)
            algorithm->blocks->add(multibuffer, states[i], data, size);
        else
            ops->update(states[i], data, size);
    }
    multibuffer_run(multibuffer);
    for (size_t i = 0; i < count; i++)
        ops->finish(states[i], (uint8_t[DIGEST_MAX_BYTES]){0});
}

/* In bytes a nanosecond, which is GB/s. */
static double sample(const struct contender *contender, const uint8_t *data, size_t size)
{
    const struct hash_ops *ops = contender->algorithm->ops;
    const struct castagnoli_crc *crc =
        ops ? NULL : algorithm_crc(contender->algorithm, contender->kernel);
    const size_t messages = ops && contender->kernel ? MOST_LANES : 1;
    const size_t calls = SAMPLE_BYTES / messages / (size + CALL_BYTES) + 1;
    struct multibuffer multibuffer = {.kernel_name = contender->kernel};
    void *states[MOST_LANES];
    for (size_t i = 0; ops && i < messages; i++)
        states[i] = require_memory(ops->create());

    const uint64_t start = clock_now();
    for (size_t i = 0; i < calls; i++) {
        if (!ops)
            castagnoli_crc_update(crc, 0, data, size);
        else if (ops->hash_once)
            ops->hash_once(data, size);
        else
            hash_messages(contender->algorithm, states, messages, &multibuffer, data, size);
    }
    const uint64_t time = clock_now() - start + 1;

    for (size_t i = 0; ops && i < messages; i++)
        ops->destroy(states[i]);
    return (double)(calls * messages * size) / (double)time;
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
        output_format(output, "%-9s %-16s", each->algorithm->name,
                      each->kernel ? each->kernel : "");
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
