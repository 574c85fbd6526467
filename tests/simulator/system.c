/* What the program is told of the time and the CPUs, and its ways to sleep. */
#include "simulator.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

/* ---- Clocks */

/* A program may take a time of 0 to mean none. */
#define UPTIME_AT_START (1000 * SECOND)

static uint64_t nanoseconds_in(const struct timespec *time)
{
    return (uint64_t)time->tv_sec * SECOND + (uint64_t)time->tv_nsec;
}

/* The date is the real one, because the program compares it with the times of real files. */
static uint64_t date_at_start(void)
{
    static uint64_t date;
    if (date == 0)
        date = real_time(CLOCK_REALTIME);
    return date;
}

uint64_t deadline_of(const struct timespec *time)
{
    const uint64_t date = nanoseconds_in(time);
    return date - MIN(date, date_at_start());
}

STAND_IN(int, clock_gettime, clockid_t clock, struct timespec *result)
{
    thread_catch_up();
    const uint64_t time = clock == CLOCK_THREAD_CPUTIME_ID ? self->cpu_time
                          : clock == CLOCK_REALTIME        ? date_at_start() + now
                                                           : UPTIME_AT_START + now;
    *result = (struct timespec){(time_t)(time / SECOND), (long)(time % SECOND)};
    return 0;
}

uint64_t real_time(clockid_t clock)
{
    FIND_REAL(clock_gettime);
    struct timespec time;
    if (real(clock, &time) != 0)
        misuse("cannot read the clock");
    return nanoseconds_in(&time);
}

STAND_IN(int, getrusage, int who, struct rusage *usage)
{
    if (who != RUSAGE_THREAD)
        misuse("only a thread's own usage is simulated");
    *usage = (struct rusage){.ru_nvcsw = self->block_count};
    return 0;
}

/* ---- Sleeping */

STAND_IN(int, nanosleep, const struct timespec *length, struct timespec *rest)
{
    (void)rest;
    thread_catch_up();
    thread_block("sleeps", NULL, now + nanoseconds_in(length));
    return 0;
}

/* No signal is simulated, so this never returns. */
STAND_IN(int, sigwait, const sigset_t *signals, const int *number)
{
    (void)signals, (void)number;
    thread_block("waits for a signal", NULL, NEVER);
    return EINVAL;
}

/* ---- CPUs */

STAND_IN(int, sched_getaffinity, pid_t process, size_t size, cpu_set_t *cpus)
{
    (void)process;
    CPU_ZERO_S(size, cpus);
    for (size_t cpu = 0; cpu < machine.cpus; cpu++)
        CPU_SET_S(cpu, size, cpus);
    return 0;
}

/* The host's control group is hidden, or its quota would limit the simulated CPUs. */
STAND_IN(int, open64, const char *path, int flags, mode_t mode)
{
    FIND_REAL(open64);
    if (strcmp(path, "/proc/self/cgroup") != 0)
        return real(path, flags, mode);
    errno = ENOENT;
    return -1;
}
