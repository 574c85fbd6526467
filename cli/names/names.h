/*
 * One key for a file's name, however the path to it is spelt.
 *
 * The directories that paths go through are kept as a tree, in which a symbolic link stands for
 * its target. A key is a directory of that tree, and a name in it. It is not an inode, because a
 * second hard link is another file to list, and because FAT renumbers its inodes. Two names that
 * differ only in letter case or normal form are one key if the file system takes them for one file.
 */
#ifndef NAMES_NAMES_H
#define NAMES_NAMES_H

#include "base/memory.h"
#include "base/table.h"

#include <stdbool.h>

struct key {
    struct directory *directory;
    const char *name; /* the whole path, but only its last component is compared */
};

enum difference { IN_FORM, IN_ASCII_CASE, IN_OTHER_CASE, DIFFERENCES };

struct directory {
    struct key key;           /* in its parent */
    struct directory *target; /* what a link leads to, or else this directory itself */
    size_t number; /* from 0, with no gaps, so that a caller can keep an array of its own facts */
    /* Whether each kind of difference between two names makes them two files here. */
    enum regard { REGARD_UNKNOWN, REGARD_MATTERS, REGARD_IGNORED } regards[DIFFERENCES];
    bool is_absent;
};

/* A directory that holds a file, at any depth. */
struct holder {
    struct directory *directory;
    const char *rest; /* the file's path from this directory on */
    bool is_as_spelt; /* `rest` points into the path that was given, not into the real path */
};

struct holders {
    const struct holder *begin;
    const struct holder *end;
};

/* Set `base`, `base_path` and `is_only_text`, and zero the rest. */
struct names {
    int base;              /* the directory that relative paths start from */
    const char *base_path; /* or null, for the current one */
    bool is_only_text;     /* there are no files to ask, so no links, and case matters */

    struct directory *root;
    struct directory *start;
    struct table directories;
    size_t directory_count;
    struct arena arena;

    /* The way down the latest path. The next one starts from the last step that it shares. */
    char *path; /* up to its last slash */
    size_t path_capacity;
    struct step *steps;
    size_t step_count;
    size_t step_capacity;

    /* What names_holders() returned last */
    struct holder *holders;
    size_t holder_count;
    size_t holder_capacity;
    char *real_path;
};

/* The key points into `path`. */
struct key names_key(struct names *names, const char *path);

/* For an object in a bucket, where `a//b`, `./a` and `a/../b` are names like any other. */
struct key names_literal_key(struct names *names, const char *path);

struct directory *names_directory(struct names *names, const char *path);

/* In a table of records that each start with their key: returns the one with this key, or null. */
void *names_find(const struct names *names, const struct table *table, struct key key);

/* The table must not have the record's key yet. */
void names_add(const struct names *names, struct table *table, struct key *record);

/*
 * Every directory that holds a file, outermost first: those on its path as that is spelt, and then
 * those on its real path. So a directory may come twice. The result lasts until the next call.
 */
struct holders names_holders(struct names *names, const char *path);

void names_free(struct names *names);

#endif
