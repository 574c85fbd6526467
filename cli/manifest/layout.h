/* What counts as a line of a publisher's text, and which lines may be searched for a name. */
#ifndef MANIFEST_LAYOUT_H
#define MANIFEST_LAYOUT_H

#include "base/span.h"

/* The part of a clear-signed text that the signature covers, or else all of the text. */
struct span layout_signed_part(const char *text);

/*
 * Puts a NUL at the end of each line, where a row or an item of HTML is one line. It blanks out the
 * entries of a list, and the comments that hold a value.
 */
void layout_cut_lines(char *text);

#endif
