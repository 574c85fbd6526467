/* The run's operands: from the command line, from a name list, or the default. */
#ifndef SOURCE_OPERANDS_H
#define SOURCE_OPERANDS_H

#include "base/lines.h"
#include "source/resolve.h"

struct operands {
    const struct settings *settings;
    size_t taken;
    bool is_spent;
    bool is_list_open;
    struct lines list;
    struct resolver resolver;
};

void operands_init(struct operands *operands, const struct settings *settings);

/* When ready, `*name` is good until the next call; or it is null, and `job` has been filled with an
 * error. */
enum pull operands_next(struct operands *operands, bool may_wait, const char **name,
                        struct job *job);

void operands_free(struct operands *operands);

#endif
