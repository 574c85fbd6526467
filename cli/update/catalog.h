/* The manifest of an update, whole in memory: its lines, and how to write them back. */
#ifndef UPDATE_CATALOG_H
#define UPDATE_CATALOG_H

#include "base/memory.h"
#include "report/text.h"

/* A line of the manifest. A comment has only its text. */
struct entry {
    const char *text; /* as it was read; null once it has to be written afresh */
    const char *name;
    const char *key;      /* the name, tidied */
    const char *new_name; /* of one that is added or has moved */
    struct digest digest;
    struct stamp stamp;
    uint8_t style; /* an enum line_style */
    bool is_dropped;
    /* The source alone writes these. */
    bool is_seen;
    bool is_gone;
    int32_t twins; /* of a gone one, among the new files; see gone.h */
};

/* Entries, by their address. */
struct entry_list {
    struct entry **items;
    size_t count;
    size_t capacity;
};

/* Of the sorted entries. */
struct entry_range {
    size_t start;
    size_t end;
};

/* Zero it to start. The lines and their keys don't change once it is loaded. */
struct catalog {
    struct entry *lines;
    size_t count;
    size_t capacity;
    struct entry_list sorted; /* by key */
    struct entry_list placed; /* those with a new name */
    struct arena arena;
    struct entry model; /* whose style and algorithm new entries take */
    bool has_crlf;
    bool is_unfinished;
};

/* Fails without memory. */
bool entry_list_add(struct entry_list *list, struct entry *entry);

/* Prints its own messages. If there is no such file, the catalog is empty. */
bool catalog_load(struct catalog *catalog, const struct settings *settings, bool exists);

/* The entries with this key, and those under it as a directory. "" is the current one. */
struct entry_range catalog_find(const struct catalog *catalog, const char *key);
struct entry_range catalog_find_under(const struct catalog *catalog, const char *key);

void catalog_write(struct catalog *catalog, const struct settings *settings, struct output *output);
void catalog_free(struct catalog *catalog);

#endif
