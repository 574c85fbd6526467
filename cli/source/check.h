/* The source for -c: each operand is a manifest, and any audit follows the last. */
#ifndef SOURCE_CHECK_H
#define SOURCE_CHECK_H

#include "source/audit.h"
#include "source/manifest.h"
#include "source/operands.h"

struct check {
    const struct settings *settings;
    int data_directory;
    struct operands operands;
    const char *next_name; /* taken from the operands, but not yet opened */
    bool is_reading;
    struct manifest manifest;
    struct audit audit;
};

void check_init(struct check *check, const struct settings *settings);
enum pull check_next(struct check *check, bool may_wait, struct job *job);
void check_free(struct check *check);

#endif
