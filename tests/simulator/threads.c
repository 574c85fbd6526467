/*
 * Coroutines, CPUs and the clock.
 *
 * Each thread has a time at which it is due. The one that is due first runs, and the clock jumps to
 * its time. A thread keeps its CPU until it blocks, or until its slice ends while others queue.
 */
#include "simulator.h"

#include <errno.h>
#include <execinfo.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_THREADS = 1100, MOST_STEPS = 20000000 };
#define TIME_SLICE (3 * MILLISECOND)
#define LONGEST_WITH_ONLY_TICKS (3600 * SECOND)

/* Roughly what Linux takes: of the waker's time, and until the woken thread runs. */
#define COST_OF_A_WAKE (2 * MICROSECOND)
#define WAKE_LATENCY (20 * MICROSECOND)

static struct thread threads[MOST_THREADS];
struct thread *self = threads;
uint64_t now;
static uint64_t idle_cpus;

/* ---- A run that can't end */

/* Set once the run is stuck. Each thread is then resumed only to describe itself. */
static ucontext_t *inquirer;

static void describe_self(void)
{
    dprintf(STDERR_FILENO, "thread %zu %s", self->number, self->reason);
    if (self->awaited)
        dprintf(STDERR_FILENO, " (%p)", self->awaited);
    dprintf(STDERR_FILENO, ", holds %zu mutexes, and is at", self->mutexes_held);
    void *frames[16];
    const int count = backtrace(frames, COUNT_OF(frames));
    Dl_info simulator = {0};
    dladdr(threads, &simulator);
    for (int i = 0; i < count; i++) {
        Dl_info place;
        if (dladdr(frames[i], &place) && place.dli_fbase != simulator.dli_fbase)
            dprintf(STDERR_FILENO, " %#tx", (char *)frames[i] - 1 - (char *)place.dli_fbase);
    }
    dprintf(STDERR_FILENO, "\n");
}

static void answer_inquiry(void)
{
    if (inquirer) {
        describe_self();
        setcontext(inquirer);
    }
}

static _Noreturn void give_up(const char *why)
{
    dprintf(STDERR_FILENO,
            "simulator: %s, after %" PRIu64 " ms on %" PRIu64 " CPUs. "
            "For the places, use addr2line -fipse PROGRAM.\n",
            why, now / MILLISECOND, machine.cpus);
    static ucontext_t here;
    inquirer = &here;
    const struct thread *running = self;
    for (self = threads; self < threads + tally.threads; self++) {
        if (self->has_ended)
            continue;
        if (self == running)
            describe_self();
        else
            swapcontext(&here, &self->context);
    }
    _exit(STATUS_STUCK);
}

/* ---- Measuring the real CPU time of the program's code, without the simulator's own */

static uint64_t meter_start, meter_overhead;

static void start_meter(void)
{
    if (machine.is_measuring)
        meter_start = real_time(CLOCK_THREAD_CPUTIME_ID);
}

static uint64_t read_meter(void)
{
    const uint64_t time = real_time(CLOCK_THREAD_CPUTIME_ID) - meter_start;
    return time - MIN(time, meter_overhead);
}

static void calibrate_meter(void)
{
    uint64_t least = NEVER;
    for (int i = 0; i < 100; i++) {
        start_meter();
        const uint64_t time = read_meter();
        least = MIN(least, time);
    }
    meter_overhead = least;
}

/* ---- Switching */

static struct thread *first_due(void)
{
    static uint64_t steps, last_work;
    struct thread *first = threads;
    for (struct thread *thread = threads; thread < threads + tally.threads; thread++)
        first = thread->due < first->due ? thread : first;
    if (first->due == NEVER)
        give_up("deadlock");
    if (!first->is_ticker)
        last_work = first->due;
    if (first->due - last_work > LONGEST_WITH_ONLY_TICKS)
        give_up("deadlock but for timers");
    if (++steps > MOST_STEPS)
        give_up("too many steps");
    return first;
}

/* Runs the other threads until this one is due. */
static void suspend(const char *reason, uint64_t due)
{
    const int error = errno;
    struct thread *suspended = self;
    self->reason = reason;
    self->due = due;
    self = first_due();
    now = self->due;
    if (self != suspended && swapcontext(&suspended->context, &self->context) != 0)
        misuse("cannot switch threads");
    answer_inquiry();
    errno = error;
}

/* ---- CPUs */

static void take_cpu(void)
{
    if (idle_cpus > 0) {
        idle_cpus--;
    } else {
        self->queued_since = now;
        suspend("waits for a CPU", NEVER);
    }
    self->slice_end = now + TIME_SLICE;
}

static void release_cpu(void)
{
    struct thread *next = threads;
    for (struct thread *thread = threads; thread < threads + tally.threads; thread++)
        next = thread->queued_since < next->queued_since ? thread : next;
    if (next->queued_since == NEVER) {
        idle_cpus++;
    } else {
        next->queued_since = NEVER;
        next->due = now;
    }
}

void thread_compute(uint64_t time)
{
    time += self->debt;
    self->debt = 0;
    self->cpu_time += time;
    tally.cpu_time += time;
    tally.main_time += self == threads ? time : 0;
    suspend("runs", now + time);
    if (now >= self->slice_end) {
        release_cpu();
        take_cpu();
    }
    start_meter();
}

/* With a seed, the time is made up, since real times would differ from run to run. */
void thread_catch_up(void)
{
    thread_compute(machine.is_measuring ? read_meter() : 1 + random_below(MICROSECOND));
}

/* ---- Blocking and waking */

bool thread_block(const char *reason, const void *awaited, uint64_t deadline)
{
    self->block_count++;
    self->awaited = awaited;
    release_cpu();
    suspend(reason, MAX(deadline, now));
    const bool was_woken = self->awaited != awaited;
    self->awaited = NULL;
    take_cpu();
    start_meter();
    return was_woken;
}

static void make_due(struct thread *thread)
{
    const uint64_t mean = happens(machine.late_wake_odds) ? 2 * MILLISECOND : WAKE_LATENCY;
    thread->awaited = NULL;
    thread->due = now + (machine.is_measuring ? mean : random_below(2 * mean));
}

/* POSIX doesn't say which waiter is woken, so the search starts anywhere. */
static void wake(const void *awaited, size_t most)
{
    const uint64_t start = random_below(tally.threads);
    size_t count = 0;
    for (uint64_t i = 0; i < tally.threads && count < most; i++) {
        struct thread *thread = &threads[(start + i) % tally.threads];
        if (thread->awaited == awaited) {
            make_due(thread);
            count++;
        }
    }
    /* It can't be spent here: a wait on a condition must unlock and block in one step. */
    self->debt += count * COST_OF_A_WAKE;
    start_meter();
}

void thread_wake_one(const void *awaited)
{
    wake(awaited, 1);
}

void thread_wake_all(const void *awaited)
{
    wake(awaited, SIZE_MAX);
}

/* ---- Starting and ending */

static void run_thread(void)
{
    answer_inquiry();
    take_cpu();
    start_meter();
    self->result = self->run(self->argument);
    thread_catch_up();
    self->has_ended = true;
    thread_wake_all(self);
    thread_block("has ended", NULL, NEVER);
}

/* A page below the stack is left unusable, so that an overflow crashes as it would in a thread. */
static void give_stack(ucontext_t *context, size_t size)
{
    const size_t guard = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory + guard, size, PROT_READ | PROT_WRITE) != 0)
        misuse("no memory for a stack");
    context->uc_stack = (stack_t){.ss_sp = memory + guard, .ss_size = size};
}

static void make_context(ucontext_t *context, size_t stack_size)
{
    if (getcontext(context) != 0)
        misuse("cannot make a thread");
    give_stack(context, stack_size);
    makecontext(context, run_thread, 0);
}

struct thread *thread_new(void *(*run)(void *), void *argument, size_t stack_size)
{
    if (tally.threads >= MIN(machine.most_threads, MOST_THREADS))
        return NULL;
    struct thread *thread = &threads[tally.threads];
    *thread = (struct thread){.number = tally.threads++,
                              .run = run,
                              .argument = argument,
                              .reason = "is starting",
                              .queued_since = NEVER};
    make_context(&thread->context, stack_size);
    make_due(thread);
    return thread;
}

void threads_begin(void)
{
    tally.threads = 1;
    self->queued_since = NEVER;
    idle_cpus = machine.cpus;
    take_cpu();
    if (machine.is_measuring)
        calibrate_meter();
    start_meter();
}
