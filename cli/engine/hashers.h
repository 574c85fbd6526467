/* A hasher for each value that a job wants, so that one read serves them all. */
#ifndef ENGINE_HASHERS_H
#define ENGINE_HASHERS_H

#include "job/job.h"

/* Set `kernel` and `is_timed`, zero the rest, and use it for one job after another. */
struct hashers {
    const char *kernel; /* --kernel, or null */
    bool is_timed;      /* for --compare */
    struct job *job;
    struct hasher **items;
    size_t count; /* that the job uses */
    size_t made;
    size_t blocks_timed;
};

/* Each of these calls its namesake in hasher.h for every value that the job wants. */
struct error hashers_check_size(const struct job *job, uint64_t size);
struct error hashers_begin(struct hashers *hashers, struct job *job, uint64_t size,
                           enum access access, const struct history *history);
void hashers_update(struct hashers *hashers, uint64_t offset, struct block block);
enum pass hashers_finish(struct hashers *hashers, uint64_t size);
/* Whether any has finished with the value that it expected. */
bool hashers_have_match(const struct hashers *hashers);

void hashers_free(struct hashers *hashers);

static inline bool hashers_can_split(const struct job *job)
{
    return job->request.more_count == 0 && hasher_can_split(&job->request.hash);
}

#endif
