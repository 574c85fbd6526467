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
    const char *first_value;  /* or null */
    struct span nearest_name; /* of the words that look like a file's name, the nearest to that */
    bool has_name_beside_value;
    bool has_other_words; /* than values and their labels */
};

/* Leaves out comments, and the entries of a list, which speak only for the names that they give. */
void search_load(struct search *search, const char *text);

/* Adds each line that has the name and a value. */
void search_find(const struct search *search, const char *name, struct mentions *mentions);

/* For a text with one value: whether it has the name, and no other file's is nearer to the value. */
bool search_is_nearest(const struct search *search, const char *name);

void search_free(struct search *search);

/* Whether a line, which needs no loading, has a word that is a value. */
bool search_holds_value(const char *line);

#endif
