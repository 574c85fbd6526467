/* The text of results: sum lines, verdicts and errors. It only formats. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "base/output.h"
#include "source/job.h"

enum line_style { LINE_TWO_SPACES, LINE_STARRED, LINE_ONE_SPACE, LINE_TAGGED };

/* A sum line without its terminator. `value` is the digest's text, and whatever follows it. */
void text_write_line(struct output *output, enum line_style style, bool escapes, const char *name,
                     const struct algorithm *algorithm, const char *value);

/* A value alone: on its own line, or as raw bytes. */
void text_write_value(struct output *output, const struct settings *settings,
                      const struct digest *digest);

/* A hashed file's line; with --compare, one for each algorithm. */
void text_write_sums(struct output *output, const struct settings *settings, const struct job *job);

enum audience { FOR_SCRIPT, FOR_TERMINAL, FOR_COLOR_TERMINAL };

struct verdict {
    const char *name;
    const char *words;
    const char *other_name; /* which follows the words, or null */
    bool is_failure;
};

/* "NAME: WORDS" */
void text_write_verdict(struct output *output, enum audience audience, struct verdict verdict);

#endif
