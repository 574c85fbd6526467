/* Looks for a file's checksum in any text, as a person would: beside its name, or all alone. */
#ifndef MANIFEST_SEARCH_H
#define MANIFEST_SEARCH_H

#include "base/memory.h"
#include "digest/guess.h"

/* A run of hex digits in the text. */
struct hex_run {
    const char *line;
    const char *start;
    size_t length;
};

/* Zero it to start. It keeps only the lines that hold a value. */
struct search {
    const char **lines;
    size_t count;
    size_t capacity;
    struct arena arena;
    struct hex_run longest;
    bool has_rival; /* another value is as long as that */
};

/* What a text says of a file. Of a value and the alternatives that follow it, one must match. */
struct finding {
    struct digests values;
    bool is_alternative[ALGORITHM_COUNT + 1];
    const char *failure; /* why the values are of no use, or null */
};

bool search_holds_value(const char *line);

/* Takes the whole text, which has no NUL. */
void search_load(struct search *search, const char *text);

/* Each returns whether the text says anything, be it of use or not. */
bool search_beside(const struct search *search, const char *base_name, struct clues clues,
                   struct finding *finding);
bool search_alone(const struct search *search, struct clues clues, struct finding *finding);

void search_free(struct search *search);

#endif
