/* What --expect takes: values, a line of a list, or an object's record. */
#ifndef MANIFEST_EXPECTATION_H
#define MANIFEST_EXPECTATION_H

#include "digest/guess.h"

/*
 * Fills a zeroed expectation. Returns why it can't, or null; or "" if the text is of no known form.
 */
const char *expectation_parse(struct expectation *expectation, const char *text,
                              struct clues clues);

/* Whether each word of the text is a value or a label, so that it names no file. */
bool expectation_is_bare(const char *text, struct clues clues);

/* Leaves it zeroed. */
void expectation_free(struct expectation *expectation);

static inline bool expectation_is_set(const struct expectation *expectation)
{
    return expectation->values.count > 0 || expectation->object.digest.algorithm;
}

#endif
