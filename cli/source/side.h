/*
 * What the manifests of a check are compared with: the files in a directory, or a second list that
 * stands in for them. check_run() chooses once, and from then on only makes these calls. Each kind
 * has this as its first member. Two directories need no manifest, and have pairs.c.
 */
#ifndef SOURCE_SIDE_H
#define SOURCE_SIDE_H

#include "names/finder.h"
#include "source/source.h"

struct side {
    struct finder *finder;
    /* Comes before the entries of each manifest. The path lasts until the last of them. */
    void (*begin_manifest)(struct side *side, const char *path);
    bool (*has_empty_directory)(struct side *side, const char *name);
    /* Completes an entry's job, which has its flags and any refusal. `name` has been resolved. */
    void (*init_job)(struct side *side, struct job *job, const struct listed *entry,
                     const char *name);
    /* Takes that job over. It may have become a notice meanwhile, if it is another shard's. */
    void (*add_job)(struct side *side, struct job *job, const struct listed *entry);
    /* Comes after the last manifest. */
    void (*end_manifests)(struct side *side);
    /* For --audit: adds a notice for each file under `root` that no entry has named. */
    void (*audit)(struct side *side, const char *root);
    void (*close)(struct side *side);
};

/* The files under -C's directory, or under the current one. */
struct side *directory_side_open(struct source *source);

/* A list, which is empty until list_side_hold() has been given each of its entries. */
struct side *list_side_open(struct source *source);

/* Returns why this entry makes the list unusable, or null. */
const char *list_side_hold(struct side *side, const struct listed *entry);

#endif
