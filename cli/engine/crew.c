#include "engine/crew.h"

#include "base/io.h"
#include "base/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Memory and disks are saturated long before either. */
enum { MOST_THREADS_BY_DEFAULT = 32, MOST_THREADS = 1024 };

/* A path past PATH_MAX takes two descriptors to open, in the source as in a worker. */
enum { DESCRIPTORS_EACH = 2, DESCRIPTORS_SHARED = DESCRIPTORS_EACH + RELAY_DESCRIPTORS };

/* Nothing recurses, and the default of 8 MiB would not fit under a small `ulimit -v`. */
#define STACK_BYTES (256 * KIB)

void crew_lock(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
}

void crew_unlock(struct crew *crew)
{
    pthread_mutex_unlock(&crew->lock);
}

void crew_wait(struct crew *crew)
{
    crew->idle++;
    pthread_cond_wait(&crew->change, &crew->lock);
    crew->idle--;
}

void crew_wake(struct crew *crew)
{
    if (crew->idle > 0)
        pthread_cond_broadcast(&crew->change);
}

static size_t threads_with_descriptors(size_t wanted)
{
    const size_t spare = io_spare_descriptors(DESCRIPTORS_SHARED + wanted * DESCRIPTORS_EACH);
    return (spare - MIN(spare, DESCRIPTORS_SHARED)) / DESCRIPTORS_EACH;
}

/* Threads take at most a quarter of a limit on memory: the rest is for the work itself. */
static size_t threads_with_memory(size_t wanted, int resource, size_t buffer_size)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return wanted;
    platform_use_one_heap();
    return (size_t)MIN(wanted, limit.rlim_cur / 4 / (buffer_size + STACK_BYTES));
}

/* No result may depend on -j, so threads must never use up what one alone would have had. */
static size_t thread_limit(const struct settings *settings)
{
    /* A copy must keep its order, and a comparison is timed. */
    if (settings->tee || settings->mode == MODE_COMPARE)
        return 1;
    const size_t cpus = platform_cpu_count();
    size_t limit = settings->jobs > 0 ? (size_t)MIN(settings->jobs, MOST_THREADS)
                                      : MIN(cpus, MOST_THREADS_BY_DEFAULT);
    limit = threads_with_memory(limit, RLIMIT_AS, settings->buffer_size);
    limit = threads_with_memory(limit, RLIMIT_DATA, settings->buffer_size);
    limit = threads_with_descriptors(limit);
    return MAX(limit, 1);
}

static void free_member(struct member *member)
{
    worker_free(&member->worker);
    free(member);
}

static struct member *new_member(struct crew *crew)
{
    struct member *member = aligned_alloc(_Alignof(struct member), sizeof *member);
    if (!member)
        return NULL;
    *member = (struct member){.crew = crew, .next = crew->members};
    if (worker_start(&member->worker, crew->model))
        return member;
    free_member(member);
    return NULL;
}

static void *run_member(void *context)
{
    struct member *member = context;
    crew_lock(member->crew);
    member->crew->work(member);
    crew_unlock(member->crew);
    return NULL;
}

static bool start_thread(struct member *member)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool has_started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                             pthread_create(&member->thread, &attributes, run_member, member) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void crew_recruit(struct crew *crew)
{
    if (crew->limit == 0)
        crew->limit = thread_limit(crew->model->settings);
    crew_wake(crew);
    if (crew->idle > 0 || crew->count >= crew->limit)
        return;

    struct member *member = new_member(crew);
    if (member && start_thread(member)) {
        crew->members = member;
        crew->count++;
        return;
    }
    crew->limit = crew->count;
    if (member)
        free_member(member);
}

uint64_t crew_bytes_hashed(const struct crew *crew)
{
    uint64_t bytes = 0;
    for (const struct member *member = crew->members; member; member = member->next)
        bytes += member->bytes_hashed;
    return bytes;
}

/*
 * Members read each other's counts, so none is freed until all have stopped. The first is left to
 * the process's exit: unmapping its buffer is 2% of a run on one small file.
 */
static void disband(struct crew *crew)
{
    crew_lock(crew);
    crew->limit = crew->count;
    crew_unlock(crew);
    for (const struct member *member = crew->members; member->next; member = member->next)
        pthread_join(member->thread, NULL);
    for (struct member *next; crew->members->next; crew->members = next) {
        next = crew->members->next;
        free_member(crew->members);
    }
}

bool crew_run(struct crew *crew, const struct worker *model, void (*work)(struct member *member))
{
    *crew = (struct crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .change = PTHREAD_COND_INITIALIZER,
                          .work = work,
                          .model = model,
                          .count = 1};
    crew->members = new_member(crew);
    if (!crew->members) {
        errno = ENOMEM;
        return false;
    }
    run_member(crew->members);
    disband(crew);
    return true;
}
