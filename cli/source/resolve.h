/* From a name in a manifest to the file to open: --strip-components, staying inside -C, respelling.
 */
#ifndef SOURCE_RESOLVE_H
#define SOURCE_RESOLVE_H

#include "job.h"
#include "settings.h"

/* Set `settings`, and zero the rest. */
struct resolver {
    const struct settings *settings;
    char *spelling;
    size_t capacity;
};

struct location {
    const char *name; /* good as long as the listed name is, and until the next call */
    bool is_respelled;
    struct error error;
};

struct location resolve_name(struct resolver *resolver, const char *listed);
void resolver_free(struct resolver *resolver);

#endif
