/* Diagnostics on standard error. One thread at a time may use them. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include "base/output.h"

#define PROGRAM_NAME "crc32c"

/*
 * From now on `results` is flushed before each message, which keeps the two in order. Once it has
 * failed, the run is over, and messages are dropped until this is called again, with null.
 */
void message_follow(struct output *results);

/* Prints "crc32c: NAME: TEXT", with the name quoted. `name` may be null. */
void message(const char *name, const char *format, ...) PRINTF_LIKE(2);

/* Prints "crc32c: NAME: " and the text of an errno value. Returns false, for the caller to. */
bool message_error(const char *name, int error);

/* For a message built in pieces. A bare one does not start with "crc32c: ". */
struct output *message_begin(const char *name);
struct output *message_begin_bare(void);
void message_end(void);

/* Ends a usage error's message, and points to --help. Returns false, for the caller to. */
bool message_end_usage(void);

/* False if a message could not be written. That fails the run: it may have been a warning. */
bool message_all_delivered(void);

#endif
