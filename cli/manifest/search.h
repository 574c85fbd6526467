/*
 * Finds the lines of any text that hold a name as a whole word. A row or an item of HTML is one
 * line. The words are indexed, so a search costs no more than the places where its rarest word is.
 */
#ifndef MANIFEST_SEARCH_H
#define MANIFEST_SEARCH_H

#include "manifest/passage.h"

/* Set `passages`, and zero the rest. */
struct search {
    struct passages *passages;
    char *text; /* with a NUL after each line, and blanks for what is not to be searched */
    struct search_line *lines;
    size_t line_count;
    size_t line_capacity;
    struct word_place *places; /* sorted by the hash of the word */
    size_t place_count;
    size_t place_capacity;
    bool has_other_words; /* than values and their labels */
};

/* Leaves out comments, and the entries of a list, which speak only for the names that they give. */
void search_load(struct search *search, const char *text);

/* Adds each line that has the name and a value. Returns whether any line has the name at all. */
bool search_find(const struct search *search, const char *name, struct mentions *mentions);

/* Whether some value is on a line with what looks like a file's name, and so may be that file's. */
bool search_has_named_value(const struct search *search);

void search_free(struct search *search);

/* Whether a line, which needs no loading, has a word that is a value. */
bool search_holds_value(const char *line);

#endif
