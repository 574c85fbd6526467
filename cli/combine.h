/* --combine: the checksum of a whole, from those of its pieces. */
#ifndef COMBINE_H
#define COMBINE_H

#include "base/output.h"
#include "settings.h"

/* Prints the sum, or a message. */
bool combine_run(const struct settings *settings, struct output *output);

#endif
