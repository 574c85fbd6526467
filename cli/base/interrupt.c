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

/* How long a write may hold up the end. */
enum { PATIENCE_SECONDS = 2 };

/* Every signal that POSIX says ends a process, except those that mean a bug in it. */
static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,   SIGTERM, SIGUSR1,
                                    SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPROF};

/* These are global because a signal handler takes no context. */
static const char *_Atomic registered_paths[2];
static pthread_mutex_t output_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    struct last_acts acts;
    sigset_t signals;
    atomic_int number; /* of the signal that has come, or 0 */
} handling;

static void remove_files(void)
{
    for (size_t slot = 0; slot < COUNT_OF(registered_paths); slot++) {
        const char *path = registered_paths[slot];
        if (path)
            unlink(path);
    }
}

void interrupt_tidy(void)
{
    remove_files();
    status_line_erase();
}

static void unblock(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

static void die(int unused)
{
    (void)unused;
    remove_files();
    if (signal(handling.number, SIG_DFL) != SIG_ERR && raise(handling.number) == 0)
        unblock(handling.number);
    _exit(EXIT_FAILURE);
}

/* From now on, the process dies of its signal in a moment, whatever it is waiting for. */
static void set_deadline(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = die}, NULL);
    unblock(SIGALRM);
    alarm(PATIENCE_SECONDS);
}

static void tidy_and_die(int number)
{
    handling.number = number;
    set_deadline();
    interrupt_tidy();
    die(number);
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

sigset_t interrupt_defer(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

void interrupt_resume(const sigset_t *before)
{
    const int error = errno;
    pthread_sigmask(SIG_SETMASK, before, NULL);
    errno = error;
}

int interrupt_create_temporary(const char *path, mode_t mode)
{
    const sigset_t before = interrupt_defer();
    const int fd = openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd >= 0)
        interrupt_register(path);
    interrupt_resume(&before);
    return fd;
}

static void replace_path(const char *old, const char *path)
{
    for (size_t slot = 0; slot < COUNT_OF(registered_paths); slot++) {
        if (atomic_compare_exchange_strong(&registered_paths[slot], &(const char *){old}, path))
            return;
    }
}

void interrupt_register(const char *path)
{
    interrupt_watch();
    replace_path(NULL, path);
}

void interrupt_forget(const char *path)
{
    replace_path(path, NULL);
}

/*
 * Takes the lock on output, or gives up after a while: the thread that holds it may be blocked on a
 * pipe that nobody reads.
 */
static bool wait_for_output(void)
{
    for (int waited = 0; waited < PATIENCE_SECONDS * 1000; waited++) {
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
    handling.number = number;
    const bool may_speak = wait_for_output();
    handling.acts.save(handling.acts.context);
    set_deadline();
    if (may_speak)
        handling.acts.speak(handling.acts.context);
    tidy_and_die(number);
    return unused;
}

void interrupt_handle(struct last_acts acts)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    handling.acts = acts;
    sigemptyset(&handling.signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction current;
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN)
            sigaddset(&handling.signals, numbers[i]);
    }
    /* The thread starts with every signal blocked, or it would get those that another defers. */
    sigset_t mask = interrupt_defer();
    pthread_t thread;
    const bool has_started = thread_start(&thread, await_signal, NULL);
    if (has_started)
        pthread_detach(thread);
    for (size_t i = 0; i < COUNT_OF(numbers) && has_started; i++) {
        if (sigismember(&handling.signals, numbers[i]) == 1)
            sigaddset(&mask, numbers[i]);
    }
    interrupt_resume(&mask);
}

void interrupt_lock_output(void)
{
    while (handling.number != 0)
        pause();
    pthread_mutex_lock(&output_lock);
}

void interrupt_unlock_output(void)
{
    pthread_mutex_unlock(&output_lock);
}
