/* The text of results: sums, verdicts and totals. This only formats. */
#ifndef REPORT_PRINT_H
#define REPORT_PRINT_H

#include "base/output.h"
#include "job/job.h"

enum audience { FOR_SCRIPT, FOR_TERMINAL, FOR_COLOR_TERMINAL };

/* Where results go, and who reads them. */
struct printer {
    const struct settings *settings;
    struct output *output;
    enum audience audience;
};

struct printer printer_for(const struct settings *settings, struct output *output);

/* ---- sums.c */

/* A value alone: on its own line, or as raw bytes. */
void print_value(const struct printer *printer, const struct digest *digest);

/* A hashed file's line for each algorithm. */
void print_sums(const struct printer *printer, const struct job *job, const char *name);

/* The line that stands for a file or a directory that gave no sum. */
void print_unreadable(const struct printer *printer, const char *name);

/* --compare's table, on standard error. The times are in the order of the algorithms. */
void print_timings(const uint64_t *nanoseconds, const struct totals *totals);

/* ---- verdict.c */

/* Its line and its message, as far as the mode and the options call for them. */
void print_verdict(const struct printer *printer, const struct verdict *verdict);

/* --summary's line, on standard error, and then --json's, as far as they were asked for. */
void print_totals(const struct printer *printer, const struct totals *totals, uint64_t start_time,
                  bool is_success);

/* The counts that are not 0, in words. */
void write_counts(struct output *output, const struct settings *settings,
                  const struct totals *totals);

/* ---- json_lines.c. `result` is the key that a file counts under, or null for an error. */
void print_json(struct output *output, const struct verdict *verdict, const char *result);

#endif
