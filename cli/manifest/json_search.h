/*
 * Finds a file's values in JSON of any shape, such as a release on GitHub: those in the innermost
 * object that has its name, or under the key that is its name.
 */
#ifndef MANIFEST_JSON_SEARCH_H
#define MANIFEST_JSON_SEARCH_H

#include "base/table.h"
#include "manifest/json.h"
#include "manifest/passage.h"

/* Set `passages`, and zero the rest. */
struct json_search {
    struct passages *passages;
    struct table names;
    size_t objects_begun;
    bool has_other_words; /* than values and their labels */
    char failure[200];
};

#ifdef JSON_FILE

/* Takes one value, or several in a row. Returns why that fails, or null. */
const char *json_search_load(struct json_search *search, const char *text);

/* Adds each object that has the name. */
void json_search_find(const struct json_search *search, const char *name,
                      struct mentions *mentions);

#else

#define json_search_load(search, text) JSON_ABSENT
#define json_search_find(search, name, mentions) ((void)0)

#endif

static inline void json_search_free(struct json_search *search)
{
    table_free(&search->names);
}

#endif
