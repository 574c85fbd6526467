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

/* A job to verify a file. */
static inline void init_entry(struct job *job, const char *name, const struct object *object)
{
    job_init(job, JOB_FILE, name);
    job_expect(job, object);
    job->request.spelling = SPELLING_LOOSE;
}

/* The name may be damaged too, so --ignore-missing must not pass over it. */
static inline void init_unverifiable(struct job *job, const char *name, const char *cause)
{
    init_entry(job, name, &(struct object){.why_none = cause});
    job->request.if_absent = ABSENT_IS_REFUSED;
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

/* shapes.c: how a line falls into pieces, whatever they hold */
struct shape {
    const char *word; /* the first: a tag, or a value */
    size_t word_length;
    const char *value;
    size_t value_length;
    const char *name;
    size_t name_length;
    bool is_escaped;
    bool is_tagged;
    bool is_well_apart; /* two spaces, ` *` or a tab come before the name */
};
bool shape_as_tagged(const struct reader *reader, const char *line, struct shape *shape);
/* The name still has any marker, a space or an asterisk, at its start. */
bool shape_as_untagged(const struct reader *reader, const char *line, struct shape *shape);
/* Ends the name, in `line`, and undoes its escapes. Clears `is_valid` if one is unknown. */
const char *shape_take_name(char *line, const struct shape *shape, bool *is_valid);
bool shape_is_like_a_value(const char *text, size_t length);
/* For a line that no other dialect knows. */
dialect shapes_read_unverifiable;

/* sums.c: what sha256sum, xxhsum and crc32c write */
bool sums_find_sidecar_target(struct reader *reader, const char *path);
dialect sums_read_line;
dialect sums_read_sidecar;
bool sums_is_line(const struct reader *reader, const char *line);
bool sums_is_start_of_line(const struct reader *reader, const char *line);

/* name_first.c: SFV, and its like for CRC-32C */
dialect name_first_read_line;
dialect name_first_read_unverifiable;
bool name_first_is_line(const char *line);

/* gcloud.c: what gcloud and gsutil write */
dialect gcloud_read_value;
dialect gcloud_read_listing;
bool gcloud_is_value(const char *line);
bool gcloud_is_heading(const char *line);
bool gcloud_is_start_of_heading(const char *line);
/* Fills the job if the next line, or the end (null), shows that an object had no checksum. */
void gcloud_settle_earlier(struct reader *reader, const char *next_line, struct job *job);

/* pgp.c: clear-signing */
dialect pgp_read_line;
char *pgp_unescape(struct reader *reader, char *line);

/* hints.c: the kind of list that a line of no dialect looks like, or null */
const char *hint_for(const char *text);
/* Whether it is part of an object's record, and so no prose. */
bool hint_is_object(const char *text);

#endif
