/*
 * The entries whose files are gone, searchable for the one that a new file used to be. An entry is
 * free until it is given a new name. Each search takes logarithmic time, however alike they are.
 *
 * A file's twin is an entry with its base name and its stamp: that is what a move keeps.
 */
#ifndef UPDATE_GONE_H
#define UPDATE_GONE_H

#include "update/catalog.h"

struct gone_index {
    struct entry_list entries;
    uint32_t *skips; /* for each, how many from there on are known not to be free */
    bool is_by_sum;
};

/* Zero it to start. Add entries to `by_name`, in the order of their keys, and then sort. */
struct gone {
    struct gone_index by_name; /* base name, then stamp */
    struct gone_index by_sum;  /* sum, size, base name, then time */
};

/* Fails without memory. */
bool gone_sort(struct gone *gone);

/*
 * Count each new file that has a namesake, and then share the counts out. An entry's `twins` is
 * then 0 if it has none, and above 1 if the entries like it are too few for theirs.
 */
void gone_count_twin(struct gone *gone, const struct entry *file);
void gone_share_twins(struct gone *gone);

/* Each returns an entry or null. `file` needs a name and, after the first, a digest and stamp. */
const struct entry *gone_namesake(const struct gone *gone, const struct entry *file);
struct entry *gone_twin(const struct gone *gone, const struct entry *file, bool must_be_free);
struct entry *gone_free_twin_with_sum(const struct gone *gone, const struct entry *file);
struct entry *gone_with_sum(const struct gone *gone, const struct entry *file, bool must_be_free);

void gone_free(struct gone *gone);

#endif
