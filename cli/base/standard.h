/* The three standard descriptors, any of which may have been closed by the caller. */
#ifndef BASE_STANDARD_H
#define BASE_STANDARD_H

#include <stdbool.h>

/* Occupies the closed ones, so that no file lands there. Writes to them still fail. */
bool standard_reserve(void);

/* Standard input, or -1 if it was closed, so that every use fails with EBADF. */
int standard_input(void);

/* Whether standard_input() ever returned -1. */
bool standard_input_was_missed(void);

#endif
