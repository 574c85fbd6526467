/* An error as a value, so that it can be printed later, in its turn. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

/* Printed as "reason: strerror(number)", or whichever is set. Zeroed, it means success. */
struct error {
    const char *reason; /* static text */
    int number;         /* an errno value */
};

#define NO_ERROR ((struct error){0})

static inline bool error_is_set(struct error error)
{
    return error.reason || error.number != 0;
}

#endif
