/* The lines that state a sum. */
#ifndef REPORT_SUMS_H
#define REPORT_SUMS_H

#include "base/output.h"
#include "job.h"
#include "settings.h"

/* A value alone: on its own line, or as raw bytes. */
void sums_write_value(struct output *output, const struct settings *settings,
                      const struct digest *digest);

/* A hashed file's line; with --compare, one for each algorithm. */
void sums_write(struct output *output, const struct settings *settings, const struct job *job);

#endif
