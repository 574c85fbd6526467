/* Where each value stands in a text, whatever it is beside. It is for messages, and verifies nothing. */
#ifndef MANIFEST_SIGHTINGS_H
#define MANIFEST_SIGHTINGS_H

#include "base/memory.h"
#include "base/span.h"
#include "base/table.h"
#include "digest/guess.h"

/* Zero it to start. */
struct sightings {
    struct table values;
    struct arena arena;
    algorithm_set algorithms; /* that the values seem to be of */
};

/* Looks only at `part` of the text, but counts lines from the text's start. */
void sightings_load(struct sightings *sightings, const char *text, struct span part,
                    struct clues clues);

/* The first line that has the value, or 0. */
size_t sightings_line(const struct sightings *sightings, const struct digest *value);

void sightings_free(struct sightings *sightings);

#endif
