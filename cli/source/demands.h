/* All that a publisher's text asks of one file: values, and perhaps a size. */
#ifndef SOURCE_DEMANDS_H
#define SOURCE_DEMANDS_H

#include "job/job.h"
#include "manifest/passage.h"
#include "manifest/reader.h"

/* Zero it to start. Adding takes its memory from the arena that is given. */
struct demands {
    struct demand *first;
    const char *failure;  /* why the values can't be trusted, or null */
    const char *why_none; /* why some value was left out, or null */
    uint64_t size;
    bool has_size;
};

/* Every entry that can be computed counts. One that is damaged is a failure. */
void demands_add_entry(struct demands *demands, struct arena *arena, const struct listed *entry,
                       const struct settings *settings);

/*
 * Adds the values of the passages that mention the file. Only the longest values count, as a
 * shorter one may be a commit's id, but so does any on a line that has nothing else but the name.
 */
void demands_add_mentions(struct demands *demands, struct arena *arena,
                          const struct mentions *mentions);

/* Adds those values of `other` that are as long as the first of these. */
void demands_add_rivals(struct demands *demands, struct arena *arena, const struct demands *other);

/* Why they can't verify a file, or null. */
const char *demands_failure(const struct demands *demands);

/* Fills a zeroed job, for demands that have no failure. */
void demands_init_job(const struct demands *demands, struct job *job, const char *path,
                      const struct settings *settings);

#endif
