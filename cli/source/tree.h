/* The jobs for one sum of a whole directory. The report adds them up (report/tree_sum.h). */
#ifndef SOURCE_TREE_H
#define SOURCE_TREE_H

#include "source/audit.h"

struct tree {
    struct source *source;
    /* These are only for a check: */
    const char *list;    /* that has the tree's sum, and so can't be a part of it */
    struct audit *audit; /* for which the tree lists its files, or null */
};

/*
 * Takes over a job that was made as if for a file, and adds it after those of the files under it.
 */
void tree_add(const struct tree *tree, struct job *job);

#endif
