/* --benchmark: the speed in memory of each kernel and each xxHash. */
#ifndef BENCHMARK_H
#define BENCHMARK_H

#include "base/output.h"

/* Prints the table, or a message. */
bool benchmark_run(struct output *output);

#endif
