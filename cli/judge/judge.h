/* From a finished job to its verdict, with the cause of any failure. */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "job/job.h"

/* Room for a cause that has numbers in it. */
struct cause_text {
    char text[400];
};

/* The verdict points into the job and into `room`. */
struct verdict judge_job(const struct settings *settings, const struct job *job,
                         struct cause_text *room);

/* For a file or a notice inside a --tree. OUTCOME_ERROR means that the tree can have no sum. */
struct verdict judge_in_tree(const struct settings *settings, const struct job *job,
                             struct cause_text *room);

/* The verdict on a whole list, from its reader's. A list that has verified no file fails. */
struct verdict judge_list(const struct settings *settings, struct verdict end, bool has_verified);

const char *suspicion_text(enum suspicion suspicion);

/* The one verdict on a file of two directories. */
struct verdict judge_pair(const struct settings *settings, const struct job *original,
                          const struct job *copy, struct cause_text *room);

#endif
