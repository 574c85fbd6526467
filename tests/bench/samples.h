/* Measurements, ranked. */
#ifndef BENCH_SAMPLES_H
#define BENCH_SAMPLES_H

#include <stddef.h>

enum { MOST_ROUNDS = 1001 };

struct samples {
    size_t count;
    double values[MOST_ROUNDS];
};

void samples_add(struct samples *samples, double value);

/* The value that `percent` of them lie below. */
double samples_percentile(struct samples *samples, size_t percent);

#endif
