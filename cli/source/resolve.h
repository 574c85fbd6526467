/* From a name in a manifest to the file to open: --strip-components, -C, and respelling. */
#ifndef SOURCE_RESOLVE_H
#define SOURCE_RESOLVE_H

#include "job.h"

/* Set `settings`, and zero the rest. */
struct resolver {
    const struct settings *settings;
    char *spelling;
    size_t capacity;
};

/* Gives an entry the name to open, or a refusal. */
void resolve_entry(struct resolver *resolver, struct job *job);
void resolver_free(struct resolver *resolver);

#endif
