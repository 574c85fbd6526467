/* Standard error: messages, and a terminal's status line. One thread at a time may use it. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include "base/error.h"
#include "base/output.h"

#define PROGRAM_NAME "crc32c"

/*
 * The name that messages start with: crc32c, or that of the tool it stands in for, such as
 * sha256sum.
 */
const char *message_program(void);
void message_set_program(const char *name);

/*
 * From now on `results` is flushed before each message, which keeps the two in order. If that
 * fails, the run is over, and messages are dropped until this is called again, with null.
 */
void message_follow(struct output *results);

/* Prints "crc32c: NAME: TEXT", with the name quoted. `name` may be null. */
void message(const char *name, const char *format, ...) PRINTF_LIKE(2);

/* Prints "crc32c: NAME: LINE: REASON: ERROR", leaving out what is null or 0. */
void message_error(const char *name, size_t line, struct error error);

/* Prints the text of errno. Always returns false, so that a caller can return its result. */
bool message_errno(const char *name);

/* For a message that is built in pieces. A bare one does not start with "crc32c: ". */
struct output *message_begin(const char *name);
struct output *message_begin_bare(void);
void message_end(void);

/* Ends a usage error's message, and points to --help. Always returns false. */
bool message_end_usage(void);

/* False if a message could not be written. That fails the run, as it may have been a warning. */
bool message_all_delivered(void);

enum { STATUS_LINE_MAX = 200 };

/* Draws a line that the next one, or any message, replaces. It must fit the terminal's width. */
void status_line_show(const char *text);

/* Does nothing if no line is showing. Safe in a signal handler. */
void status_line_erase(void);

#endif
