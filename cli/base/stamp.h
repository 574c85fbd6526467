/* A file's size and modification time: what tells an edit from rot. */
#ifndef BASE_STAMP_H
#define BASE_STAMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* A zeroed stamp stands for no stamp, and matches nothing. */
struct stamp {
    uint64_t size;
    int64_t seconds;
    uint32_t nanoseconds;
    bool is_set;
};

struct stamp stamp_of(const struct stat *status);
bool stamp_equals(struct stamp a, struct stamp b);

/* Whether they are equal but for precision that a copy of the file may have lost. */
bool stamp_matches(struct stamp a, struct stamp b);

/*
 * Whether they match so well that the file need not be read. If both times are whole seconds, they
 * must be equal: a second's difference could be an edit as well as rounding.
 */
bool stamp_vouches(struct stamp listed, struct stamp found);

/* Waits, if need be, until any later edit of the file would give it a stamp that doesn't match. */
void stamp_await_next(struct stamp stamp);

/* By size, and then by time. */
int stamp_compare(struct stamp a, struct stamp b);

/* For searching sorted stamps: gives the earliest that could match at precision number `index`. */
bool stamp_earliest_match(struct stamp stamp, size_t index, struct stamp *earliest);

#endif
