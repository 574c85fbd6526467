/* Two sorted lists, searched by the first few of their keys. */
#include "update/gone.h"

#include <stdlib.h>

/* How much of an index's order a search heeds. By name, there is no sum, and the size is last. */
enum depth { BY_CONTENT, BY_BASE_NAME, BY_STAMP };

static int compare_content(const struct entry *a, const struct entry *b)
{
    const struct digest *x = &a->digest;
    const struct digest *y = &b->digest;
    if (x->algorithm != y->algorithm)
        return ORDER(x->algorithm, y->algorithm);
    const int order = memcmp(x->bytes, y->bytes, x->algorithm->size);
    if (order != 0 || x->parts != y->parts)
        return order != 0 ? order : ORDER(x->parts, y->parts);
    return a->stamp.is_set != b->stamp.is_set ? ORDER(a->stamp.is_set, b->stamp.is_set)
                                              : ORDER(a->stamp.size, b->stamp.size);
}

static int compare(const struct entry *a, const struct entry *b, bool is_by_sum, enum depth depth)
{
    int order = is_by_sum ? compare_content(a, b) : 0;
    if (order == 0 && depth >= BY_BASE_NAME)
        order = strcmp(path_base_name(a->name), path_base_name(b->name));
    return order == 0 && depth >= BY_STAMP ? stamp_compare(a->stamp, b->stamp) : order;
}

/* Equals stay in the manifest's order, in which their files are likely to be found again. */
static int compare_items(const void *a, const void *b, bool is_by_sum)
{
    const struct entry *first = *(struct entry *const *)a;
    const struct entry *second = *(struct entry *const *)b;
    const int order = compare(first, second, is_by_sum, BY_STAMP);
    return order != 0 ? order : ORDER(first, second);
}

static int compare_by_name(const void *a, const void *b)
{
    return compare_items(a, b, false);
}

static int compare_by_sum(const void *a, const void *b)
{
    return compare_items(a, b, true);
}

static bool sort_index(struct gone_index *index)
{
    const struct entry_list *entries = &index->entries;
    qsort(entries->items, entries->count, sizeof(struct entry *),
          index->is_by_sum ? compare_by_sum : compare_by_name);
    index->skips = calloc(entries->count, sizeof *index->skips);
    return index->skips != NULL;
}

bool gone_sort(struct gone *gone)
{
    const struct entry_list *entries = &gone->by_name.entries;
    for (size_t i = 0; i < entries->count; i++) {
        if (!entry_list_add(&gone->by_sum.entries, entries->items[i]))
            return false;
    }
    gone->by_sum.is_by_sum = true;
    return entries->count == 0 || (sort_index(&gone->by_name) && sort_index(&gone->by_sum));
}

static size_t next_free(const struct gone_index *index, size_t start)
{
    size_t found = start;
    while (found < index->entries.count && index->entries.items[found]->new_name)
        found += MAX(index->skips[found], 1);
    for (size_t i = start, step; i < found; i += step) {
        step = MAX(index->skips[i], 1);
        index->skips[i] = (uint32_t)(found - i);
    }
    return found;
}

/* The first that is not below `file` to this depth, if it is equal to it to `equal_depth`. */
static struct entry *find(const struct gone_index *index, const struct entry *file,
                          enum depth depth, enum depth equal_depth, bool must_be_free)
{
    const struct entry_list *entries = &index->entries;
    size_t low = 0;
    for (size_t high = entries->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare(entries->items[middle], file, index->is_by_sum, depth) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    low = must_be_free ? next_free(index, low) : low;
    return low < entries->count &&
                   compare(entries->items[low], file, index->is_by_sum, equal_depth) == 0
               ? entries->items[low]
               : NULL;
}

static struct entry *find_twin(const struct gone_index *index, const struct entry *file,
                               bool must_be_free)
{
    struct entry probe = *file;
    for (size_t i = 0; stamp_earliest_match(file->stamp, i, &probe.stamp); i++) {
        struct entry *entry = find(index, &probe, BY_STAMP, BY_BASE_NAME, must_be_free);
        if (entry && stamp_matches(entry->stamp, file->stamp))
            return entry;
        if (i == 0 && !find(index, file, BY_BASE_NAME, BY_BASE_NAME, must_be_free))
            break;
    }
    return NULL;
}

void gone_count_twin(struct gone *gone, const struct entry *file)
{
    struct entry *first = find_twin(&gone->by_name, file, false);
    if (first)
        first->twins++;
}

void gone_share_twins(struct gone *gone)
{
    struct entry **entries = gone->by_name.entries.items;
    for (size_t start = 0, end; start < gone->by_name.entries.count; start = end) {
        end = start + 1;
        while (end < gone->by_name.entries.count &&
               compare(entries[start], entries[end], false, BY_STAMP) == 0)
            end++;
        const size_t share = ((size_t)entries[start]->twins + end - start - 1) / (end - start);
        for (size_t i = start; i < end; i++)
            entries[i]->twins = (int32_t)share;
    }
}

const struct entry *gone_namesake(const struct gone *gone, const struct entry *file)
{
    return find(&gone->by_name, file, BY_BASE_NAME, BY_BASE_NAME, false);
}

struct entry *gone_twin(const struct gone *gone, const struct entry *file, bool must_be_free)
{
    return find_twin(&gone->by_name, file, must_be_free);
}

struct entry *gone_free_twin_with_sum(const struct gone *gone, const struct entry *file)
{
    return find_twin(&gone->by_sum, file, true);
}

/* One with the same base name is likeliest. One with no stamp has no size to compare. */
struct entry *gone_with_sum(const struct gone *gone, const struct entry *file, bool must_be_free)
{
    struct entry unstamped = *file;
    unstamped.stamp = (struct stamp){0};
    struct entry *entry = NULL;
    for (int turn = 0; turn < 4 && !entry; turn++) {
        const enum depth depth = turn < 2 ? BY_BASE_NAME : BY_CONTENT;
        entry = find(&gone->by_sum, turn % 2 == 0 ? file : &unstamped, depth, depth, must_be_free);
    }
    return entry;
}

void gone_free(struct gone *gone)
{
    free(gone->by_name.entries.items);
    free(gone->by_name.skips);
    free(gone->by_sum.entries.items);
    free(gone->by_sum.skips);
}
