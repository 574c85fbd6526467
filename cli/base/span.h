/* A stretch of a longer text. Unlike a string, it need not end in a NUL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include "base/text.h"

struct span {
    const char *text;
    size_t length;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.text + span.length;
}

static inline struct span span_after(struct span span, size_t count)
{
    return (struct span){span.text + count, span.length - count};
}

/* Drops those bytes from both ends. */
static inline struct span span_trim(struct span span, const char *unwanted)
{
    while (span.length > 0 && strchr(unwanted, span.text[span.length - 1]))
        span.length--;
    while (span.length > 0 && strchr(unwanted, span.text[0]))
        span = span_after(span, 1);
    return span;
}

/* How many of its bytes are among those. */
static inline size_t span_count(struct span span, const char *bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < span.length; i++)
        count += strchr(bytes, span.text[i]) != NULL;
    return count;
}

static inline bool span_is_made_of(struct span span, const char *bytes)
{
    return span_count(span, bytes) == span.length;
}

/* These three ignore the case of ASCII letters. The first two return whether they dropped it. */

static inline bool span_skip_prefix(struct span *span, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (span->length < length || strncasecmp(span->text, prefix, length) != 0)
        return false;
    *span = span_after(*span, length);
    return true;
}

static inline bool span_drop_suffix(struct span *span, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (span->length < length || strncasecmp(span_end(*span) - length, suffix, length) != 0)
        return false;
    span->length -= length;
    return true;
}

static inline bool span_spells(struct span span, const char *word)
{
    return span_skip_prefix(&span, word) && span.length == 0;
}

#endif
