/* The two modes that read no files. */
#ifndef MODES_H
#define MODES_H

#include "base/output.h"
#include "settings.h"

/* --combine prints the checksum of a whole, from those of its pieces, or else a message. */
bool combine_run(const struct settings *settings, struct output *output);

/* --benchmark prints the speed in memory of each algorithm and kernel. */
void benchmark_run(struct output *output);

#endif
