/* From a name in a manifest to the file to open: --strip-components, -C's fence, respelling. */
#ifndef SOURCE_LOCATE_H
#define SOURCE_LOCATE_H

#include "job.h"
#include "settings.h"

/* Set the first two, and zero the rest. */
struct locator {
    const struct settings *settings;
    int directory;
    char *spelling;
    size_t capacity;
};

struct location {
    const char *name; /* good as long as the listed name is, and until the next call */
    bool is_respelled;
    struct trouble trouble;
};

struct location locate(struct locator *locator, const char *listed);
void locator_free(struct locator *locator);

#endif
