/* Writing sum lines, which are a stored format. */
#ifndef MANIFEST_SUMS_H
#define MANIFEST_SUMS_H

#include "base/output.h"
#include "manifest/reader.h"

/* A line without its terminator. `value` is the digest's text, and whatever follows it. */
void sums_write_line(struct output *output, enum name_form form, enum line_style style,
                     const char *name, const struct algorithm *algorithm, const char *value);

#endif
