/* The source for every mode but -c: each operand is a file to hash or, with -r, a tree of them. */
#ifndef SOURCE_FILES_H
#define SOURCE_FILES_H

#include "source/operands.h"
#include "source/walk.h"

struct files {
    const struct settings *settings;
    struct operands operands;
    struct walk walk;
};

void files_init(struct files *files, const struct settings *settings);
enum pull files_next(struct files *files, bool may_wait, struct job *job);
void files_free(struct files *files);

#endif
