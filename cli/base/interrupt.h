/* Tidying up when a signal ends the process. It still dies of that signal. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

/* From now on, a fatal signal erases the status line. Ignored signals stay ignored. */
void interrupt_watch(void);

/* Each names a file that a fatal signal removes, or null. The name must last until changed. */
enum interrupt_slot { INTERRUPT_TEMPORARY, INTERRUPT_LOCK, INTERRUPT_SLOTS };
void interrupt_remove(enum interrupt_slot slot, const char *path);

/* Creates a file that must not exist yet, and fills the temporary's slot. */
int interrupt_make_temporary(const char *path);

/*
 * From now on INT, TERM and HUP first run `last_words`, on a thread of its own, as any other may be
 * blocked. Call it before other threads start. If none can, the signals act as before.
 */
void interrupt_prepare(void (*last_words)(void *context), void *context);

/* The last words never run between these two. Once a signal has come, holding never returns. */
void interrupt_hold(void);
void interrupt_release(void);

#endif
