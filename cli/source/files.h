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

struct source files_start(struct files *files, const struct settings *settings,
                          const struct surroundings *surroundings);
void files_free(struct files *files);

#endif
