/*
 * An LD_PRELOAD library for glibc that runs a program on a simulated machine.
 *
 * Threads become coroutines, of which one runs at a time, and time is a number that only the
 * simulator advances. A seed chooses the machine, how long each call takes, and who is woken. So
 * a rare schedule can be searched for quickly, and then repeated at will:
 *
 *     SIM_SEED=7 LD_PRELOAD=build/tests/simulator.so build/crc32c -r tree
 *
 *     SIM_SEED=N       simulate the machine and the schedule of this seed
 *     SIM_FAULT=write  one write fails: on most seeds, while another thread is in a stall
 *     SIM_FAULT=read   a file whose size ends in 13 has a bad byte, which stalls and then fails
 *     SIM_CPUS=N       instead of a seed: N CPUs, no stalls, and code takes its real CPU time
 *     SIM_LOG=FILE     at exit, add a line of NAME=NUMBER pairs to FILE: see struct tally
 *
 * Files and directories that have the sticky bit (chmod +t) lie on a second device.
 *
 * A run that can't end gets status 99, and a message that says what each thread waits for.
 * Threads switch only in the calls that are replaced here, so data races are not found.
 *
 *     machine.c   the settings, and what the seed chooses
 *     threads.c   coroutines, CPUs and the clock
 *     pthread.c   mutexes, condition variables, and starting and joining threads
 *     storage.c   devices, pipes, stalls and faults
 *     system.c    what the program is told of the time and the CPUs
 *     hang.c      not part of the library: a program to test it on
 */
#ifndef SIMULATOR_H
#define SIMULATOR_H

#include "base/clock.h"
#include "base/macros.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* Times are in nanoseconds. */
#define MICROSECOND UINT64_C(1000)
#define NEVER UINT64_MAX

enum { STATUS_MISUSE = 98, STATUS_STUCK = 99 };

/* Defines a replacement for a function of libc, under a C name that can't clash with libc's. */
#define STAND_IN(type, name, ...)                                                                  \
    __attribute__((visibility("default"))) type simulated_##name(__VA_ARGS__) __asm__(#name);      \
    type simulated_##name(__VA_ARGS__)

/* Declares `real`, the function that a stand-in hides. */
#define FIND_REAL(name)                                                                            \
    static __typeof__(simulated_##name) *real;                                                     \
    if (!real)                                                                                     \
    *(void **)&real = dlsym(RTLD_NEXT, #name)

/* ---- machine.c. The state is global, here and below, because stand-ins have no context. */

enum fault { FAULT_NONE, FAULT_WRITE, FAULT_READ };
enum call { CALL_LIST, CALL_STAT, CALL_READ, CALL_READ_PIPE, CALL_WRITE, CALL_KINDS };

/* Odds of N mean one time in N, and odds of 0 mean never. */
extern struct machine {
    bool is_measuring; /* SIM_CPUS is set */
    enum fault fault;
    uint64_t cpus;
    uint64_t most_threads;
    uint64_t late_wake_odds;
    uint64_t spurious_wake_odds;
    uint64_t stall_odds[CALL_KINDS];
    uint64_t calm_until; /* nothing stalls before this time */
    bool spares_main;    /* so the main thread runs on while another is in a stall */
    bool starts_cached;
    uint64_t speed_change_odds;
    uint64_t write_fault_odds; /* while no thread is in a stall */
} machine;

/* What a run did, so that a test can tell that it tried what it was meant to. */
extern struct tally {
    uint64_t threads;
    uint64_t readers; /* threads that read from a file */
    uint64_t lanes;   /* the most open files, or parts, that a thread read between two locks */
    uint64_t devices; /* that were read */
    uint64_t pipe_reads;
    uint64_t ticks; /* timed waits that ran out */
    uint64_t faults;
    uint64_t cpu_time;    /* of all threads */
    uint64_t main_time;   /* the main thread's part of that */
    uint64_t locked_time; /* how long the busiest mutex was held */
} tally;

uint64_t random_below(uint64_t limit);
bool happens(uint64_t odds);
_Noreturn void misuse(const char *what);

/* ---- threads.c */

struct thread {
    ucontext_t context;
    size_t number; /* the main thread's is 0 */
    void *(*run)(void *);
    void *argument, *result;

    uint64_t due;          /* when it runs next, or NEVER if only another thread can wake it */
    const char *reason;    /* for its wait, in words */
    const void *awaited;   /* null once it has been woken */
    uint64_t queued_since; /* for a CPU */
    uint64_t slice_end;

    uint64_t cpu_time;
    uint64_t debt; /* CPU time that it has yet to spend */
    long block_count;
    size_t mutexes_held;
    struct round {
        uint64_t lanes;
        int fd;       /* of the last read */
        int64_t next; /* the offset after it */
    } round;          /* its reads since it last took a lock, or opened or closed a file */

    bool is_ticker; /* it uses timed waits, so it can run for ever in a program that is stuck */
    bool has_read, has_ended;
};

extern struct thread *self;
extern uint64_t now;

void threads_begin(void);

/* Returns null if there can be no more. */
struct thread *thread_new(void *(*run)(void *), void *argument, size_t stack_size);

/* Uses the CPU for this long. */
void thread_compute(uint64_t time);

/* Accounts for the program's own code since its last call, and lets other threads catch up. */
void thread_catch_up(void);

/* Gives up the CPU until `awaited` is signalled, when it returns true, or until the deadline. */
bool thread_block(const char *reason, const void *awaited, uint64_t deadline);

void thread_wake_one(const void *awaited);
void thread_wake_all(const void *awaited);

/* ---- system.c */

uint64_t real_time(clockid_t clock);

/* The value of `now` at which CLOCK_REALTIME will show this time. */
uint64_t deadline_of(const struct timespec *time);

#endif
