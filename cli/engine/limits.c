/* Shares out the CPUs, the descriptors and any limit on memory. */
#include "engine/limits.h"

#include "base/io.h"
#include "base/thread.h"
#include "engine/buffers.h"

#include <sys/resource.h>

/* Enough to fill a link with a latency of milliseconds. Their buffers take about 25 MiB. */
enum { MOST_THREADS_BY_DEFAULT = 64, MOST_THREADS = 1024 };

/* With a larger --buffer-size, fewer threads are started just to wait for storage. */
#define MOST_BUFFER_BYTES (32 * MIB)

/* A path past PATH_MAX takes two descriptors to open, in the source as in each worker. */
enum { DESCRIPTORS_EACH = 2 };

/* Threads take at most a quarter of a limit on memory: the rest is for the work itself. */
static size_t threads_with_memory(size_t wanted, size_t buffer_size)
{
    struct rlimit space;
    struct rlimit data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
        (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY))
        return wanted;
    platform_use_one_heap();
    const uint64_t bytes = (uint64_t)MIN(space.rlim_cur, data.rlim_cur);
    return (size_t)MIN(wanted, bytes / 4 / (buffer_size + THREAD_STACK_BYTES));
}

/* The stress tests build with many. */
#ifndef ASSUMED_CPUS
#define ASSUMED_CPUS platform_cpu_count()
#endif

struct limits limits_find(const struct settings *settings)
{
    struct limits limits;
    const size_t cpus = settings->jobs == 1 ? 1 : ASSUMED_CPUS;
    limits.cpus = settings->jobs > 0 ? cpus : MIN(cpus, MOST_CPUS);
    size_t limit = (size_t)MIN(settings->jobs, MOST_THREADS);
    if (limit == 0)
        limit = MAX(limits.cpus,
                    MIN(MOST_THREADS_BY_DEFAULT, MOST_BUFFER_BYTES / spare_buffer_size(settings)));
    limit = threads_with_memory(limit, settings->buffer_size);

    /* Lanes get the descriptors that the source and the threads leave, if memory is not short. */
    const size_t wide_workers = MIN(limits.cpus, MOST_CPUS);
    const size_t for_threads = (limit + 1) * DESCRIPTORS_EACH;
    const size_t spare = io_spare_descriptors(for_threads + wide_workers * (MOST_LANES - 1));
    limits.most_threads = MAX(MIN(spare, for_threads) / DESCRIPTORS_EACH, 2) - 1;
    limits.most_lanes = threads_with_memory(wide_workers, 2 * WIDE_BUFFER_BYTES) < wide_workers
                            ? 1
                            : 1 + (spare - MIN(spare, for_threads)) / wide_workers;
    return limits;
}
