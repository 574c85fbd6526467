/* Tidying up when a signal ends the process. It still dies of that signal. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

/* From now on, a fatal signal erases the status line. Ignored signals stay ignored. */
void interrupt_watch(void);

/* As mkstemp(), and a fatal signal removes the file. `pattern` must last until it is released. */
int interrupt_make_temporary(char *pattern);
void interrupt_release_temporary(void);

#endif
