/* One manifest, as jobs: its entries as they arrive, and then a JOB_MANIFEST_END. */
#ifndef SOURCE_MANIFEST_H
#define SOURCE_MANIFEST_H

#include "manifest/decoder.h"
#include "manifest/parser.h"
#include "source/resolve.h"

struct manifest {
    const struct settings *settings;
    const char *name; /* as messages show it */
    int fd;
    bool is_read; /* to its end, or to `damage` */
    struct error damage;
    size_t damage_line;
    char *sidecar_target;
    struct decoder decoder;
    struct lines lines;
    struct parser parser;
    struct resolver resolver;
};

/* `name` must outlast the manifest. Fails with errno; free it either way. */
bool manifest_open(struct manifest *manifest, const char *name, const struct settings *settings,
                   int data_directory);

/* Never gives PULL_END. */
enum pull manifest_next(struct manifest *manifest, bool may_wait, struct job *job);

void manifest_free(struct manifest *manifest);

#endif
