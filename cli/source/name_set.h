/* A set of paths in which two spellings of one path are one name. Functions fail with errno. */
#ifndef SOURCE_NAME_SET_H
#define SOURCE_NAME_SET_H

#include <stdbool.h>
#include <stddef.h>

/* Zero it to start. */
struct name_set {
    char **names;
    size_t count;
    size_t capacity;
    bool is_sorted;
    char *last_path;
    size_t link_length; /* of that path up to its last link, or 0 if it has none */
    char *link_target;
};

/* A relative `name` starts from `base`, which is absolute. Add all before looking any up. */
bool name_set_add(struct name_set *set, const char *base, const char *name);
bool name_set_find(struct name_set *set, const char *base, const char *name, bool *is_found);
void name_set_free(struct name_set *set);

#endif
