/* The handler of fatal signals. */
#include "base/interrupt.h"

#include "base/message.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Every signal that POSIX says ends a process, except those that mean a bug in it. */
static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,   SIGTERM, SIGUSR1,
                                    SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPROF};

/* Global, as signals are. */
static const char *_Atomic registered_paths[INTERRUPT_SLOTS];
static pthread_mutex_t output_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    void (*run)(void *context, enum output_state state);
    void *context;
    sigset_t signals;
    atomic_bool is_due;
} handling;

void interrupt_tidy(void)
{
    for (size_t slot = 0; slot < INTERRUPT_SLOTS; slot++) {
        const char *path = registered_paths[slot];
        if (path)
            unlink(path);
    }
    status_line_erase();
}

static void tidy_and_die(int number)
{
    interrupt_tidy();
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

int interrupt_create_temporary(const char *path)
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
        registered_paths[INTERRUPT_TEMPORARY] = path;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return fd;
}

void interrupt_register(enum interrupt_slot slot, const char *path)
{
    interrupt_watch();
    registered_paths[slot] = path;
}

/* It gives up, because the thread that has the lock may be writing to a pipe that nobody reads. */
static bool wait_for_output(void)
{
    enum { MOST_MILLISECONDS = 2000 };
    for (int waited = 0; waited < MOST_MILLISECONDS; waited++) {
        if (pthread_mutex_trylock(&output_lock) == 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return false;
}

static void *await_signal(void *unused)
{
    int number;
    if (sigwait(&handling.signals, &number) != 0)
        return unused;
    handling.is_due = true;
    handling.run(handling.context, wait_for_output() ? OUTPUT_LOCKED : OUTPUT_BLOCKED);
    sigset_t this_one;
    sigemptyset(&this_one);
    sigaddset(&this_one, number);
    tidy_and_die(number);
    pthread_sigmask(SIG_UNBLOCK, &this_one, NULL);
    return unused;
}

void interrupt_handle(void (*handler)(void *context, enum output_state state), void *context)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    handling.run = handler;
    handling.context = context;
    sigemptyset(&handling.signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction current;
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN)
            sigaddset(&handling.signals, numbers[i]);
    }
    sigset_t before;
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &handling.signals, &before);
    if (thread_start(&thread, await_signal, NULL))
        pthread_detach(thread);
    else
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void interrupt_lock_output(void)
{
    while (handling.is_due)
        pause();
    pthread_mutex_lock(&output_lock);
}

void interrupt_unlock_output(void)
{
    pthread_mutex_unlock(&output_lock);
}
