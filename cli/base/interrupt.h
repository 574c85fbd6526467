/* Tidying up when a signal ends the process. It still dies of that signal. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* From now on, a fatal signal calls interrupt_tidy(). Ignored signals stay ignored. */
void interrupt_watch(void);

/* Removes the registered files, and erases the status line. Safe in a signal handler. */
void interrupt_tidy(void);

/* Registers a file to be removed, until it is forgotten. There can be two at a time. */
void interrupt_register(const char *path);
void interrupt_forget(const char *path);

/*
 * Holds back this thread's fatal signals until interrupt_resume() is called with the result. Use
 * them around steps that a signal must not part, such as making a file and registering it.
 */
sigset_t interrupt_defer(void);
void interrupt_resume(const sigset_t *before);

/* Creates a file that must not exist yet, and registers it. */
int interrupt_create_temporary(const char *path, mode_t mode);

/*
 * What to do before dying of a signal. `save` may take as long as it needs. `speak` gets a time
 * limit, as its writes could block for ever.
 */
struct last_acts {
    void (*save)(void *context);
    void (*speak)(void *context); /* with the lock on output, if that can be had */
    void *context;
};

/*
 * From now on, INT, TERM and HUP first run these. They run on a thread of their own, because any
 * other may be blocked, so call this before other threads start. If that thread can't start, the
 * signals act as before.
 */
void interrupt_handle(struct last_acts acts);

/*
 * A thread holds this lock while it writes results or messages, and the handler waits for it. Once
 * a signal has come, locking never returns, so that the handler has the last word.
 */
void interrupt_lock_output(void);
void interrupt_unlock_output(void);

#endif
