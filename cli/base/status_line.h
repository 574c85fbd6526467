/* A line on the terminal of standard error that is redrawn in place. */
#ifndef BASE_STATUS_LINE_H
#define BASE_STATUS_LINE_H

enum { STATUS_LINE_MAX = 200 };

/* `text` must be narrower than the terminal. */
void status_line_show(const char *text);

/* Does nothing if it isn't showing. Safe in a signal handler. */
void status_line_erase(void);

#endif
