/* The manifest of an update, whole in memory: its lines, and how to write them back. */
#ifndef UPDATE_CATALOG_H
#define UPDATE_CATALOG_H

#include "manifest/sums.h"
#include "source/names.h"

enum presence {
    PRESENCE_UNKNOWN, /* no operand has reached its file */
    PRESENCE_THERE,
    PRESENCE_GONE,
};

/* A line of the manifest. There may be millions, so its value is packed. */
struct entry {
    struct key key;       /* a comment has no name */
    const char *text;     /* as it was read; null once it has to be written afresh */
    const char *new_name; /* of a file that is new or has moved */
    struct entry *next;
    struct entry *duplicate; /* another entry for the same file */
    struct stamp stamp;
    uint32_t claims;  /* how many new files, still undecided, look like this gone one */
    uint8_t presence; /* only the scan writes it */
    uint8_t style;    /* an enum line_style */
    bool is_prunable;
    bool is_dropped;
    bool is_guessed; /* only its width tells its algorithm */

    uint8_t algorithm; /* its index */
    uint8_t encoding;
    uint16_t parts;
    uint8_t bytes[];
};

struct entry_list {
    struct entry **items;
    size_t count;
    size_t capacity;
};

struct catalog {
    const struct settings *settings;
    struct names names;
    struct table keys;
    struct entry *lines; /* as they were read. A stamp has no line, but is part of its entry. */
    size_t entry_count;  /* among those */
    struct entry_list placed; /* the entries that have a new name */
    struct arena arena;
    struct reader reader; /* which a refusal points into */
    bool has_crlf;
    bool is_unfinished;

    /* New entries are written as the first one is, unless the options say otherwise. */
    const struct algorithm *algorithm;
    enum encoding encoding;
    enum line_style style;
    bool is_guessed; /* nothing has shown yet what that algorithm is */
};

static inline struct digest entry_value(const struct entry *entry)
{
    struct digest value = {algorithms[entry->algorithm], .parts = entry->parts,
                           .encoding = (enum encoding)entry->encoding};
    memcpy(value.bytes, entry->bytes, value.algorithm->size);
    return value;
}

/* The value must be as wide as the old one. The entry keeps its encoding. */
void entry_set_value(struct entry *entry, const struct digest *value);

void entry_list_add(struct entry_list *list, struct entry *entry);

/* Makes an empty catalog, and then reads the manifest into it. Loading returns any refusal. */
void catalog_init(struct catalog *catalog, const struct settings *settings);
struct verdict catalog_load(struct catalog *catalog);

/* Returns an entry that is in no list yet, and has no name. */
struct entry *catalog_new_entry(struct catalog *catalog, const struct digest *value,
                                enum line_style style, struct stamp stamp);

/* Takes what has shown the algorithm of the values that were guessed. */
void catalog_learn(struct catalog *catalog, const struct algorithm *algorithm);

/* The algorithm and the style of new entries. */
const struct algorithm *catalog_algorithm(const struct catalog *catalog);
enum line_style catalog_style(const struct catalog *catalog);

/* From now on the entry is written under this name, which must last. */
void catalog_place(struct catalog *catalog, struct entry *entry, const char *name);

void catalog_write(struct catalog *catalog, struct output *output);
void catalog_free(struct catalog *catalog);

#endif
