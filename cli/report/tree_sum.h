/*
 * A directory's sum, which is a stored format: the hash of the lines that `-r --untagged -C DIR`
 * prints with the same algorithm. The lines are hashed as they come, and none is kept.
 */
#ifndef REPORT_TREE_SUM_H
#define REPORT_TREE_SUM_H

#include "job/job.h"

/* Zero it once, and use it for one tree after another. */
struct tree_sum {
    struct hashed_lines *lines[ALGORITHM_COUNT]; /* null until there is one */
    bool has_gap;                                /* something in the tree gave no sum */
};

/* Takes the job of a file or a link that was hashed. */
void tree_sum_add(struct tree_sum *sum, const struct job *job);

/* Gives a tree's own job its result. */
void tree_sum_finish(struct tree_sum *sum, struct job *job);

void tree_sum_free(struct tree_sum *sum);

#endif
