#include "samples.h"

#include <err.h>
#include <stdlib.h>

void samples_add(struct samples *samples, double value)
{
    if (samples->count == MOST_ROUNDS)
        errx(EXIT_FAILURE, "too many rounds");
    samples->values[samples->count++] = value;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double samples_percentile(struct samples *samples, size_t percent)
{
    qsort(samples->values, samples->count, sizeof *samples->values, compare);
    return samples->values[(samples->count - 1) * percent / 100];
}
