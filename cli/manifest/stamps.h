/* `# stamp: SIZE SECONDS.NANOSECONDS CHECK`, which --update puts before each entry. */
#ifndef MANIFEST_STAMPS_H
#define MANIFEST_STAMPS_H

#include "base/output.h"
#include "manifest/reader.h"

/* A stamp as it was read. It may or may not be of the entry after it. */
struct stamp_line {
    struct stamp stamp;
    size_t line;
    uint32_t partial_check; /* of its own text */
    uint32_t check;
};

/* Returns whether the text is a stamp. */
bool stamps_read(struct stamp_line *stamp, const char *text, size_t line);

/* Gives an entry the stamp of its `stamp_line`, if the check shows that it is that entry's. */
void stamps_attach(struct listed *entry);

/* Whether it is a stamp, or the start of one. A mere `#` counts only in a list that has stamps. */
bool stamps_is_start(const char *text, bool has_stamps);

/* Whether it is a stamp that has swallowed the line after it. */
bool stamps_run_on(const char *text);

/* Looks through a file of any kind. Returns whether it has a stamp, or sets `error`. */
bool stamps_are_in(const char *path, int *error);

/* Without its terminator. */
void stamps_write(struct output *output, struct stamp stamp, const char *name,
                  const struct digest *digest);

#endif
