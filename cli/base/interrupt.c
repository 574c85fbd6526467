/* The handler of fatal signals. */
#include "base/interrupt.h"

#include "base/status_line.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* All that POSIX says end a process, but for those that mean a bug in it. */
static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,   SIGTERM, SIGUSR1,
                                    SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPROF};

/* Global, as signals are. */
static const char *_Atomic doomed_paths[INTERRUPT_SLOTS];
static struct {
    void (*run)(void *context);
    void *context;
    sigset_t signals;
    atomic_bool is_due;
    pthread_mutex_t gate;
} last = {.gate = PTHREAD_MUTEX_INITIALIZER};

static void tidy_and_die(int number)
{
    for (size_t slot = 0; slot < INTERRUPT_SLOTS; slot++) {
        const char *path = doomed_paths[slot];
        if (path)
            unlink(path);
    }
    status_line_erase();
    if (signal(number, SIG_DFL) == SIG_ERR || raise(number) != 0)
        _exit(EXIT_FAILURE);
}

void interrupt_watch(void)
{
    struct sigaction action = {.sa_handler = tidy_and_die};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction current;
        if (sigaction(fatal_signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

int interrupt_make_temporary(const char *path)
{
    interrupt_watch();

    /* No signal may come between making the file and recording its name. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int fd = openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    const int error = errno;
    if (fd >= 0)
        doomed_paths[INTERRUPT_TEMPORARY] = path;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return fd;
}

void interrupt_remove(enum interrupt_slot slot, const char *path)
{
    interrupt_watch();
    doomed_paths[slot] = path;
}

/* The holder may be stuck for good, writing to a pipe that nobody reads. */
static bool wait_for_gate(void)
{
    enum { MOST_MILLISECONDS = 5000 };
    for (int waited = 0; waited < MOST_MILLISECONDS; waited++) {
        if (pthread_mutex_trylock(&last.gate) == 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return false;
}

static void *await_signal(void *unused)
{
    int number;
    if (sigwait(&last.signals, &number) != 0)
        return unused;
    last.is_due = true;
    if (wait_for_gate())
        last.run(last.context);
    sigset_t this_one;
    sigemptyset(&this_one);
    sigaddset(&this_one, number);
    tidy_and_die(number);
    pthread_sigmask(SIG_UNBLOCK, &this_one, NULL);
    return unused;
}

void interrupt_prepare(void (*last_words)(void *context), void *context)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    last.run = last_words;
    last.context = context;
    sigemptyset(&last.signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction current;
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN)
            sigaddset(&last.signals, numbers[i]);
    }
    sigset_t before;
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &last.signals, &before);
    if (thread_start(&thread, await_signal, NULL))
        pthread_detach(thread);
    else
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void interrupt_hold(void)
{
    while (last.is_due)
        pause();
    pthread_mutex_lock(&last.gate);
}

void interrupt_release(void)
{
    pthread_mutex_unlock(&last.gate);
}
