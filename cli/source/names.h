/*
 * One key for a file's name, however the path to it is spelt.
 *
 * The directories that paths go through are kept as a tree, in which a symbolic link stands for
 * its target. A key is a directory of that tree, and a name in it. It is not an inode, because a
 * second hard link is another file to list, and because FAT renumbers its inodes. Two names that
 * differ only in letter case or normal form are one key if the file system takes them for one file.
 */
#ifndef SOURCE_NAMES_H
#define SOURCE_NAMES_H

#include "base/memory.h"
#include "settings.h"

/* A key with no directory is only a name, which is compared whole, and exactly. */
struct key {
    struct directory *directory;
    const char *name; /* the whole path, but only its last component is compared */
};

enum difference { IN_FORM, IN_ASCII_CASE, IN_OTHER_CASE, DIFFERENCES };

struct directory {
    struct key key;           /* in its parent */
    struct directory *target; /* itself, unless it is a link */
    enum regard { REGARD_UNKNOWN, REGARD_MATTERS, REGARD_IGNORED } regards[DIFFERENCES];
    struct scope *scope; /* what an update knows of it, or null */
};

/* A hash table of records that each start with their key. Zero it to start. */
struct key_table {
    struct key **slots;
    uint8_t *tags;   /* a few bits of each one's hash, which spare most looks at other records */
    size_t capacity; /* a power of two */
    size_t count;
};

/* Set `settings`, and zero the rest. Relative paths start from -C's directory. */
struct names {
    const struct settings *settings;
    struct directory *root;
    struct directory *base;
    struct key_table directories;
    struct arena arena;
    char *last_path; /* of the latest key's directory, since its neighbours often share that */
    struct directory *last_directory;
};

/* The key points into `path`. */
struct key names_key(struct names *names, const char *path);
struct directory *names_directory(struct names *names, const char *path);

/* Returns the record with this key, or null. */
void *names_find(const struct names *names, const struct key_table *table, struct key key);

/* The table must not have the record's key yet. */
void names_add(struct key_table *table, struct key *record);

/* A directory that holds a file. To start, set `path` to the file's, and zero the rest. */
struct holder {
    const char *path;
    const char *rest; /* of the path, from this directory on */
    struct directory *directory;
    char *real_path; /* which has become `path`, or null */
};

/* Goes down the path as it is spelt, and then down its real path. Call it until it fails. */
bool names_next_holder(struct names *names, struct holder *holder);

void names_free(struct names *names);

/* Goes on from `hash`, which is any number for the first text. It never returns 0. */
uint64_t hash_text(uint64_t hash, const char *text);

#endif
