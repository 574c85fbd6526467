/* Recognises a file that -o wrote. Whatever report/ can print to one has its form here. */
#ifndef REPORT_RESULTS_H
#define REPORT_RESULTS_H

#include "settings.h"

/*
 * Whether a regular file is empty, or has only results, from its first byte to its last. A value
 * with no name could as well be a key, so it counts only if this run writes such values too.
 * It sets `error` to an errno value, or to 0.
 */
bool results_fill(const struct settings *settings, const char *path, uint64_t size, int *error);

#endif
