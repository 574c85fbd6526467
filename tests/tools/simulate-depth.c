/*
 * Usage: simulate-depth CPUS MOST scattered|sequential STORAGE...
 *
 * Drives engine/depth.c with a simulated clock, for ten seconds on each kind of storage in turn.
 * For each it prints the depth that it spent longest at, and its share of the best rate, in
 * percent.
 */
#include "base/clock.h"
#include "base/macros.h"
#include "engine/depth.h"
#include "oracle.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 64, BLOCK_BYTES = 384 << 10, CPU_TIME = 40000 };
#define RUN_TIME (10 * SECOND)

static const struct storage {
    const char *name;
    uint64_t latency;
    uint64_t seek;   /* at every read, once there are two streams */
    size_t channels; /* how many reads it serves at once */
} storages[] = {{"cached", 0, 0, MOST_DEPTH},
                {"share", 5 * MILLISECOND, 0, MOST_DEPTH},
                {"flash", MILLISECOND / 2, 0, 8},
                {"disk", 2 * MILLISECOND, 8 * MILLISECOND, 1}};

/* How long each of so many reads at once takes. */
static uint64_t read_time(const struct storage *storage, size_t depth, size_t cpus)
{
    const uint64_t service = storage->latency + (depth > 1 ? storage->seek : 0);
    const uint64_t by_storage =
        service * MAX(depth, storage->channels) / storage->channels + CPU_TIME;
    return MAX(by_storage, CPU_TIME * depth / cpus);
}

struct run {
    struct depth depth;
    size_t cpus;
    size_t most;
    uint64_t time;
    uint64_t random;
};

/* A round is one read by each worker. Each is up to 20% slower, at random. */
static size_t run_round(struct run *run, const struct storage *storage)
{
    const size_t count = run->depth.now;
    const uint64_t usual = read_time(storage, count, run->cpus);
    const uint64_t length = usual + next_random(&run->random) % (usual / 5);
    const struct sample sample = {run->time, run->time + length,
                                  CPU_TIME,  storage->latency > 0 ? length - CPU_TIME : 0,
                                  count,     .work = BLOCK_BYTES};
    bool is_due = false;
    run->time = sample.end;
    for (size_t i = 0; i < count; i++)
        is_due = depth_add(&run->depth, sample);
    if (is_due)
        depth_decide(&run->depth, run->time, run->cpus, run->most);
    if (run->depth.now < 1 || run->depth.now > run->most)
        errx(EXIT_FAILURE, "the depth is %zu", run->depth.now);
    return count;
}

static void simulate(struct run *run, const struct storage *storage)
{
    uint64_t times[MOST_DEPTH + 1] = {0};
    uint64_t reads = 0;
    for (const uint64_t end = run->time + RUN_TIME; run->time < end;) {
        const uint64_t start = run->time;
        const size_t count = run_round(run, storage);
        times[count] += run->time - start;
        reads += count;
    }
    size_t longest = 1;
    uint64_t best = 1;
    for (size_t depth = 1; depth <= run->most; depth++) {
        longest = times[depth] > times[longest] ? depth : longest;
        best = MAX(best, depth * RUN_TIME / (read_time(storage, depth, run->cpus) * 11 / 10));
    }
    printf("%zu %d\n", longest, (int)(100 * reads / best));
}

int main(int argc, char **argv)
{
    if (argc < 5)
        errx(EXIT_FAILURE, "usage: simulate-depth CPUS MOST scattered|sequential STORAGE...");
    struct run run = {.cpus = strtoul(argv[1], NULL, 10),
                      .most = strtoul(argv[2], NULL, 10),
                      .time = 1,
                      .random = 1};
    depth_init(&run.depth, strcmp(argv[3], "scattered") == 0 ? LOAD_SCATTERED : LOAD_SEQUENTIAL);
    for (int i = 4; i < argc; i++) {
        for (size_t k = 0; k < COUNT_OF(storages); k++) {
            if (strcmp(argv[i], storages[k].name) == 0)
                simulate(&run, &storages[k]);
        }
    }
    return EXIT_SUCCESS;
}
