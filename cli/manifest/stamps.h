/* `# stamp: SIZE SECONDS.NANOSECONDS CHECK`, which --update puts before each entry. */
#ifndef MANIFEST_STAMPS_H
#define MANIFEST_STAMPS_H

#include "base/output.h"
#include "manifest/reader.h"

#define UNFINISHED_LINE "# crc32c: the last update did not finish"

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

/* What is wrong with a stamp that has cost the list an entry, or null. */
const char *stamps_damage(const char *text, bool is_terminated, bool has_stamps);

/* Without its terminator. */
void stamps_write(struct output *output, struct stamp stamp, const char *name,
                  const struct digest *digest);

#endif
