/* From a finished job to its verdict, with the cause of any failure. */
#ifndef SOURCE_JUDGE_H
#define SOURCE_JUDGE_H

#include "job/job.h"

/* Room for a cause that has numbers in it. */
struct cause_text {
    char text[400];
};

/* The verdict points into the job and into `room`. */
struct verdict judge_job(const struct settings *settings, const struct job *job,
                         struct cause_text *room);

/* The one verdict on a file of two directories. */
struct verdict judge_pair(const struct settings *settings, const struct job *original,
                          const struct job *copy, struct cause_text *room);

#endif
