/* Threads, mutexes and condition variables, with every freedom that POSIX gives them. */
#include "simulator.h"

#include <errno.h>
#include <pthread.h>

#define COST_OF_A_THREAD (20 * MICROSECOND)

/* ---- Threads. To the program, a pthread_t is opaque, and glibc's has the size of a pointer. */

STAND_IN(int, pthread_create, struct thread **thread, const pthread_attr_t *attributes,
         void *(*run)(void *), void *argument)
{
    size_t stack_size = 8 << 20;
    if (attributes && pthread_attr_getstacksize(attributes, &stack_size) != 0)
        return EINVAL;
    thread_catch_up();
    *thread = thread_new(run, argument, stack_size);
    thread_compute(COST_OF_A_THREAD);
    return *thread ? 0 : EAGAIN;
}

STAND_IN(int, pthread_join, struct thread *thread, void **result)
{
    thread_catch_up();
    if (!thread->has_ended)
        thread_block("waits for a thread to end", thread, NEVER);
    if (result)
        *result = thread->result;
    return 0;
}

STAND_IN(int, pthread_detach, struct thread *thread)
{
    (void)thread;
    return 0;
}

/* ---- Mutexes. This is laid over a pthread_mutex_t, which glibc initialises with zeros. */

struct mutex {
    const struct thread *owner;
    uint64_t held_since, held_time;
};
_Static_assert(sizeof(struct mutex) <= sizeof(pthread_mutex_t), "it must fit");

static bool try_to_acquire(struct mutex *mutex)
{
    if (mutex->owner)
        return false;
    mutex->owner = self;
    mutex->held_since = now;
    self->mutexes_held++;
    self->round = (struct round){0};
    return true;
}

/* As in glibc, a thread that comes later may get in before the one that was woken. */
static void acquire(struct mutex *mutex)
{
    while (!try_to_acquire(mutex))
        thread_block("waits for a mutex", mutex, NEVER);
}

static void release(struct mutex *mutex)
{
    if (mutex->owner != self)
        misuse("a thread let go of a mutex that it did not hold");
    mutex->owner = NULL;
    mutex->held_time += now - mutex->held_since;
    tally.locked_time = MAX(tally.locked_time, mutex->held_time);
    self->mutexes_held--;
    thread_wake_one(mutex);
}

STAND_IN(int, pthread_mutex_lock, struct mutex *mutex)
{
    thread_catch_up();
    acquire(mutex);
    return 0;
}

STAND_IN(int, pthread_mutex_trylock, struct mutex *mutex)
{
    thread_catch_up();
    return try_to_acquire(mutex) ? 0 : EBUSY;
}

STAND_IN(int, pthread_mutex_unlock, struct mutex *mutex)
{
    thread_catch_up();
    release(mutex);
    /* Others may now run before this thread's next statement, as they can on a real machine. */
    if (!machine.is_measuring)
        thread_compute(happens(machine.late_wake_odds) ? random_below(100 * MICROSECOND) : 0);
    return 0;
}

/* ---- Condition variables. They have no state, and are known by their addresses. */

static int await_condition(const pthread_cond_t *condition, struct mutex *mutex, uint64_t deadline)
{
    thread_catch_up();
    const uint64_t spurious_wake =
        happens(machine.spurious_wake_odds) ? now + random_below(MILLISECOND) : NEVER;
    release(mutex);
    const bool was_woken =
        thread_block("waits for a condition", condition, MIN(deadline, spurious_wake));
    const bool has_timed_out = !was_woken && deadline <= spurious_wake;
    tally.ticks += has_timed_out;
    acquire(mutex);
    return has_timed_out ? ETIMEDOUT : 0;
}

STAND_IN(int, pthread_cond_wait, const pthread_cond_t *condition, struct mutex *mutex)
{
    return await_condition(condition, mutex, NEVER);
}

STAND_IN(int, pthread_cond_timedwait, const pthread_cond_t *condition, struct mutex *mutex,
         const struct timespec *time)
{
    self->is_ticker = true;
    return await_condition(condition, mutex, deadline_of(time));
}

STAND_IN(int, pthread_cond_signal, const pthread_cond_t *condition)
{
    thread_catch_up();
    thread_wake_one(condition);
    return 0;
}

STAND_IN(int, pthread_cond_broadcast, const pthread_cond_t *condition)
{
    thread_catch_up();
    thread_wake_all(condition);
    return 0;
}
