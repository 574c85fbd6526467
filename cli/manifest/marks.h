/* Our own lines, other than stamps. They are comments to other tools, and a stored format. */
#ifndef MANIFEST_MARKS_H
#define MANIFEST_MARKS_H

#include "base/output.h"

#define MARK_PREFIX "# crc32c: "
#define BEGIN_MARK MARK_PREFIX "begin"
#define END_MARK MARK_PREFIX "end"
#define UNFINISHED_MARK MARK_PREFIX "the last update did not finish"
#define LINK_MARK MARK_PREFIX "link "             /* and then a sum line */
#define UNREADABLE_MARK MARK_PREFIX "unreadable " /* and then a name */

/* Without its terminator. */
void marks_write_unreadable(struct output *output, enum name_form form, const char *name);

#endif
