/* The text of results: sum lines, verdicts and errors. It only formats. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "base/output.h"
#include "job.h"

/* A value alone: on its own line, or as raw bytes. */
void text_write_value(struct output *output, const struct settings *settings,
                      const struct digest *digest);

/* A hashed file's line; with --compare, one for each algorithm. */
void text_write_sums(struct output *output, const struct settings *settings, const struct job *job);

/* "NAME: VERDICT" */
void text_write_verdict(struct output *output, bool is_terminal, const char *name,
                        const char *verdict);

/* "crc32c: [NAME: ][LINE: ][REASON][: ERROR]", on standard error. */
void text_print_error(const char *name, size_t line, struct error error);

#endif
