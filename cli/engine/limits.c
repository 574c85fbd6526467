/*
 * The limit on threads. No result may depend on -j, so extra threads must never use up descriptors
 * or memory that a single thread would have needed.
 */
#include "engine/limits.h"

#include "base/io.h"
#include "base/platform.h"

#include <sys/resource.h>

/* Memory and disks are saturated long before either. */
enum { MOST_THREADS_BY_DEFAULT = 32, MOST_THREADS = 1024 };

/* A path past PATH_MAX takes two descriptors to open, in the source as in each worker. */
enum { DESCRIPTORS_EACH = 2 };

static size_t threads_with_descriptors(size_t wanted)
{
    const size_t users = io_spare_descriptors((wanted + 1) * DESCRIPTORS_EACH) / DESCRIPTORS_EACH;
    return users - MIN(users, 1);
}

/* Threads take at most a quarter of a limit on memory: the rest is for the work itself. */
static size_t threads_with_memory(size_t wanted, int resource, size_t buffer_size)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return wanted;
    platform_use_one_heap();
    return (size_t)MIN(wanted, limit.rlim_cur / 4 / (buffer_size + THREAD_STACK_BYTES));
}

size_t limits_threads(const struct settings *settings)
{
    const size_t cpus = platform_cpu_count();
    size_t limit = settings->jobs > 0 ? (size_t)MIN(settings->jobs, MOST_THREADS)
                                      : MIN(cpus, MOST_THREADS_BY_DEFAULT);
    limit = threads_with_memory(limit, RLIMIT_AS, settings->buffer_size);
    limit = threads_with_memory(limit, RLIMIT_DATA, settings->buffer_size);
    limit = threads_with_descriptors(limit);
    return MAX(limit, 1);
}
