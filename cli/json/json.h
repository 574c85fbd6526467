/* The JSON of cloud clients: one object's record, or a listing. Not built with JSON=0. */
#ifndef JSON_JSON_H
#define JSON_JSON_H

#include "base/lines.h"
#include "source/job.h"

#define JSON_SPACE " \t\r\n"

static inline bool json_may_start(char c)
{
    return c == '{' || c == '[';
}

struct json_listing;

#ifdef HAVE_JSON

/* Takes the value of `chosen` or, if that is null, the best. Returns why it failed, or null. */
const char *json_read_object(const char *text, const struct algorithm *chosen,
                             struct object *object);

/* Returns why it failed, or null. */
const char *json_listing_open(struct json_listing **listing, struct lines *lines, const char *name,
                              const struct algorithm *chosen);

/*
 * As reader_next(). No byte of `lines` is passed until there is a job other than the end, so that
 * what proves to be no JSON can still be read as lines.
 */
enum pull json_listing_next(struct json_listing *listing, bool may_wait, struct job *job);

/* It may be null. */
void json_listing_close(struct json_listing *listing);

#else

#define JSON_ABSENT "this crc32c was built without JSON, which needs json-c"

static inline const char *json_read_object(const char *text, const struct algorithm *chosen,
                                           struct object *object)
{
    (void)text, (void)chosen, (void)object;
    return JSON_ABSENT;
}

static inline const char *json_listing_open(struct json_listing **listing, struct lines *lines,
                                            const char *name, const struct algorithm *chosen)
{
    (void)listing, (void)lines, (void)name, (void)chosen;
    return JSON_ABSENT;
}

static inline enum pull json_listing_next(struct json_listing *listing, bool may_wait,
                                          struct job *job)
{
    (void)listing, (void)may_wait, (void)job;
    return PULL_END;
}

static inline void json_listing_close(struct json_listing *listing)
{
    (void)listing;
}

#endif

#endif
