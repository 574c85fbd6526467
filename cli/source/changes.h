/*
 * The source for --update. Listed files come as the walk finds them. A new file may be one that has
 * moved, so it waits until it is known which entries are gone, unless none can be.
 */
#ifndef SOURCE_CHANGES_H
#define SOURCE_CHANGES_H

#include "source/operands.h"
#include "source/walk.h"
#include "update/update.h"

struct changes {
    struct update *update;
    struct operands operands;
    struct walk walk;
    enum { FINDING_FILES, FINDING_GONE, GIVING_NEW, GIVEN_ALL } phase;

    /* Of the current operand */
    const char *root_key;
    size_t root_length; /* of the start of each walked path that the key stands for */
    const char
        *prefix; /* that the manifest's names have before their keys, or null if none is there */

    char *key; /* of the current file */
    size_t key_capacity;
    struct entry_range due; /* its entries that have no job yet */
    size_t unseen;          /* entries that may yet prove to be gone */
    size_t scope;           /* in which they are being looked for */
    size_t looked;          /* at how many of its entries */
    struct hash_set new_keys;

    const char **new_names; /* that wait */
    size_t new_count;
    size_t new_capacity;
    size_t new_given;
};

void changes_init(struct changes *changes, struct update *update);
enum pull changes_next(struct changes *changes, bool may_wait, struct job *job);
void changes_free(struct changes *changes);

#endif
