/* Counts and sizes, as users write them. Each parser fails on overflow. */
#ifndef BASE_SIZE_H
#define BASE_SIZE_H

#include <stdbool.h>
#include <stdint.h>

enum size_units {
    UNITS_NONE,
    UNITS_BINARY,      /* K, M, G, T and KiB...; KB is refused, as tools disagree on it */
    UNITS_LIKE_AWS_CLI /* KB... too, also as powers of 1024 */
};

/* Reads one from the start of `text`, and returns what follows it, or null. */
const char *size_scan(const char *text, enum size_units units, uint64_t *size);

/* Reads one that fills `text`. */
bool size_parse(const char *text, enum size_units units, uint64_t *size);

#endif
