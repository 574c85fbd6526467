/* Runs every algorithm over one input, and times each. */
#ifndef DIGEST_COMPARISON_H
#define DIGEST_COMPARISON_H

#include "digest/digest.h"

/* In the order of the algorithm table. */
struct comparison {
    struct digest digests[ALGORITHM_COUNT];
    uint64_t nanoseconds[ALGORITHM_COUNT];
};

/* Returns a new comparison, or null without memory. */
struct comparison *comparison_start(struct hashers *hashers);

/* Whoever goes first finds the block coldest, so `turn`, which counts blocks, rotates the order. */
void comparison_update(struct comparison *comparison, const struct hashers *hashers, size_t turn,
                       const void *data, size_t size);
void comparison_finish(struct comparison *comparison, const struct hashers *hashers);

#endif
