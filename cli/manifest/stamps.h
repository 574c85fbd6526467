/*
 * The comments that --update writes. They are a stored format; see "Stamps" in the man page.
 *
 *     # stamp: SIZE SECONDS.NANOSECONDS CHECK
 */
#ifndef MANIFEST_STAMPS_H
#define MANIFEST_STAMPS_H

#include "base/output.h"
#include "base/stamp.h"
#include "digest/value.h"

#define UNFINISHED_LINE "# crc32c: the last update did not finish"

/* A stamp as it was read, before it is known to be of the entry after it. */
struct stamp_line {
    struct stamp stamp;
    uint32_t partial_check; /* of its own text */
    uint32_t check;
};

bool stamps_parse(const char *text, struct stamp_line *line);

/* The stamp, if it is this entry's; or else none. */
struct stamp stamps_confirm(const struct stamp_line *line, const char *name,
                            const struct digest *digest);

/* Without a terminator. */
void stamps_write(struct output *output, struct stamp stamp, const char *name,
                  const struct digest *digest);

#endif
