/* Writing sum lines, and the stamps that --update puts before them. Both are stored formats. */
#ifndef MANIFEST_SUMS_H
#define MANIFEST_SUMS_H

#include "manifest/reader.h"

#define UNFINISHED_LINE "# crc32c: the last update did not finish"

/* A line without its terminator. `value` is the digest's text, and whatever follows it. */
void sums_write_line(struct output *output, const struct settings *settings, enum line_style style,
                     const char *name, const struct algorithm *algorithm, const char *value);

/* `# stamp: SIZE SECONDS.NANOSECONDS CHECK`, without its terminator. */
void sums_write_stamp(struct output *output, struct stamp stamp, const char *name,
                      const struct digest *digest);

/*
 * Gives the reader's entry the stamp on the line before it, if the stamp's check shows that it is
 * that entry's. The reader has done this already; call it again after changing the entry's name.
 */
void sums_attach_stamp(struct reader *reader);

#endif
