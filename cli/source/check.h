/* The source for -c: each operand is a manifest, and any audit follows the last. */
#ifndef SOURCE_CHECK_H
#define SOURCE_CHECK_H

#include "manifest/reader.h"
#include "source/audit.h"
#include "source/operands.h"
#include "source/resolve.h"

struct check {
    const struct settings *settings;
    struct operands operands;
    const char *next_name; /* taken from the operands, but not yet opened */
    bool is_reading;
    struct reader reader;
    struct resolver resolver;
    struct audit audit;
};

void check_init(struct check *check, const struct settings *settings);
enum pull check_next(struct check *check, bool may_wait, struct job *job);
void check_free(struct check *check);

#endif
