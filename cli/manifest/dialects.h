/*
 * The dialects that reader.c tries on each line, since people join lists of several kinds. One that
 * knows the line returns true, having filled the job if the line makes one. One that doesn't leaves
 * the line as it was.
 */
#ifndef MANIFEST_DIALECTS_H
#define MANIFEST_DIALECTS_H

#include "manifest/reader.h"

/* Of the untagged values that are read: XXH128's. */
enum { WIDEST_VALUE_BYTES = 16 };

typedef bool dialect(struct reader *reader, char *line, struct job *job);

/* A job to verify a file. `digest` is null if the list has none for it. */
static inline void init_entry(struct job *job, const char *name, const struct digest *digest)
{
    job_init(job, JOB_FILE, name);
    job->request.hash.goal = GOAL_VERIFY;
    if (digest)
        job->request.hash.expected = *digest;
    else
        job->request.refusal.reason = "the listing has no checksum for it";
}

/* A job that says something of the current line. */
static inline void init_line_notice(const struct reader *reader, struct job *job,
                                    enum notice_kind kind, const char *text)
{
    job_init_notice(job, reader->name, (struct notice){kind, reader->line_number, {text, 0}});
}

/* Ends the manifest at the current line: what follows it can't be trusted. */
static inline void init_damage(const struct reader *reader, struct job *job, const char *cause)
{
    job_init(job, JOB_MANIFEST_END, reader->name);
    job->notice = (struct notice){.line = reader->line_number, .error.reason = cause};
}

/* sums.c: what sha256sum, xxhsum and crc32c write */
dialect sums_read_line;
dialect sums_read_sidecar;
bool sums_is_line(const struct reader *reader, const char *line);
bool sums_is_start_of_line(const struct reader *reader, const char *line);

/* gcloud.c: what gcloud and gsutil write */
dialect gcloud_read_value;
dialect gcloud_read_listing;
bool gcloud_is_value(const char *line);
bool gcloud_is_start_of_heading(const char *line);
/* Fills the job if the next line, or the end (null), shows that an object had no checksum. */
void gcloud_settle_earlier(struct reader *reader, const char *next_line, struct job *job);

/* pgp.c: clear-signing */
dialect pgp_read_line;
char *pgp_unescape(struct reader *reader, char *line);

/* hints.c: the kind of list that a line of no dialect looks like, or null */
const char *hint_for(const char *text, bool *is_entry);

#endif
