/* --exclude. */
#ifndef SOURCE_EXCLUDE_H
#define SOURCE_EXCLUDE_H

#include "settings.h"

/* Whether a path, as it is shown, is left out. It has no final slash, but has room for one. */
bool exclude_matches(const struct settings *settings, char *path, bool is_directory);

/* The same for a file, or for any directory of it whose name starts at or after `start`. */
bool exclude_covers(const struct settings *settings, char *path, size_t start);

#endif
