/*
 * The limit on threads. No result may depend on -j, so extra threads must never use up descriptors
 * or memory that a single thread would have needed.
 */
#include "engine/limits.h"

#include "base/io.h"
#include "base/platform.h"

#include <sys/resource.h>

/* Enough to fill a link with a latency of milliseconds. Their buffers take 24 MiB. */
enum { MOST_THREADS_BY_DEFAULT = 64, MOST_THREADS = 1024 };

/* Memory is saturated long before this many copy from it. */
enum { MOST_CPUS = 32 };

/* With a larger --buffer-size, fewer threads start only to wait. */
#define MOST_BUFFER_BYTES (32 * MIB)

/* A path past PATH_MAX takes two descriptors to open, in the source as in each worker. */
enum { DESCRIPTORS_EACH = 2 };

static size_t threads_with_descriptors(size_t wanted)
{
    const size_t users = io_spare_descriptors((wanted + 1) * DESCRIPTORS_EACH) / DESCRIPTORS_EACH;
    return users - MIN(users, 1);
}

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
static size_t count_cpus(void)
{
#ifdef ASSUMED_CPUS
    return ASSUMED_CPUS;
#else
    return platform_cpu_count();
#endif
}

struct limits limits_find(const struct settings *settings)
{
    const size_t all_cpus = settings->jobs == 1 ? 1 : count_cpus();
    const size_t cpus = settings->jobs > 0 ? all_cpus : MIN(all_cpus, MOST_CPUS);
    size_t limit = (size_t)MIN(settings->jobs, MOST_THREADS);
    if (limit == 0)
        limit = MAX(cpus, MIN(MOST_THREADS_BY_DEFAULT, MOST_BUFFER_BYTES / settings->buffer_size));
    limit = threads_with_memory(limit, settings->buffer_size);
    limit = threads_with_descriptors(limit);
    return (struct limits){cpus, MAX(limit, 1)};
}
