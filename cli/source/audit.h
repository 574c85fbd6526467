/* --audit: the files in a tree that no manifest names. */
#ifndef SOURCE_AUDIT_H
#define SOURCE_AUDIT_H

#include "names/names.h"
#include "source/source.h"

/* Set `source`, set `names` up, and zero the rest. */
struct audit {
    struct source *source;
    struct names names;
    struct table listed;
    struct file_id piped_manifest;
};

/* What an entry accounts for, as a set. */
enum { AS_FILE = 1, AS_LINK = 2 };
void audit_add(struct audit *audit, const char *name, unsigned roles);

/* A manifest may lie in the tree, and need not list itself. */
void audit_add_manifest(struct audit *audit, const char *path);

/* Walks `root`, and adds a notice for each file or link that has not been added. */
void audit_run(struct audit *audit, const char *root);

void audit_free(struct audit *audit);

#endif
