/* The table that ends --compare. */
#ifndef REPORT_TIMINGS_H
#define REPORT_TIMINGS_H

#include "source/job.h"

/* Zero it to start. */
enum { COMPARED_COUNT = 5 };
struct timings {
    uint64_t bytes;
    uint64_t files;
    uint64_t nanoseconds[COMPARED_COUNT];
};

void timings_add(struct timings *timings, const struct result *result);

/* Prints to standard error. */
void timings_print(const struct timings *timings);

#endif
