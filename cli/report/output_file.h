/* Where results go: standard output, standard error with --tee, or -o's file. */
#ifndef REPORT_OUTPUT_FILE_H
#define REPORT_OUTPUT_FILE_H

#include "base/output.h"
#include "base/replacement.h"
#include "settings.h"
#include "verdict.h"

struct output_file {
    const char *name; /* for messages; null for standard output or error */
    struct output output;
    struct replacement replacement; /* zeroed if it is written directly */
};

/* Opens any file of -o, and fills in `outputs`. If this fails, `file` keeps its descriptor. */
struct verdict output_file_open(struct output_file *file, struct settings *settings);

/* Prints its own messages, and closes standard output too. Only complete results replace a file. */
bool output_file_close(struct output_file *file, const struct settings *settings,
                       const struct totals *totals);

#endif
