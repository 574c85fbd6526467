/* The handler of fatal signals. */
#include "base/interrupt.h"

#include "base/macros.h"
#include "base/status_line.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* All that POSIX says end a process, but for those that mean a bug in it. */
static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,   SIGTERM, SIGUSR1,
                                    SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPROF};

/* Global, because the handler needs it. */
static const char *_Atomic temporary;

static void tidy_and_die(int number)
{
    const char *path = temporary;
    if (path)
        unlink(path);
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

int interrupt_make_temporary(char *pattern)
{
    interrupt_watch();

    /* No signal may come between making the file and recording its name. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int fd = mkstemp(pattern);
    const int error = errno;
    if (fd >= 0)
        temporary = pattern;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return fd;
}

void interrupt_release_temporary(void)
{
    temporary = NULL;
}
