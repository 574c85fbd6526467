/* An index of the entries by their times. */
#include "update/twins.h"

#include <stdlib.h>

/* A time that more entries than this share was set by some tool, and identifies no file. */
enum { MOST_OF_ONE_TIME = 64 };

struct twin {
    struct stamp stamp;
    const struct entry *entry;
};

static int compare_times(const void *a, const void *b)
{
    const struct stamp first = ((const struct twin *)a)->stamp;
    const struct stamp second = ((const struct twin *)b)->stamp;
    return first.seconds != second.seconds ? ORDER(first.seconds, second.seconds)
                                           : ORDER(first.nanoseconds, second.nanoseconds);
}

static void fill(struct twins *twins)
{
    twins->items = xcalloc(twins->catalog->entry_count, sizeof *twins->items);
    for (const struct entry *entry = twins->catalog->lines; entry; entry = entry->next) {
        if (entry->stamp.nanoseconds != 0)
            twins->items[twins->count++] = (struct twin){entry->stamp, entry};
    }
    array_sort(twins->items, twins->count, sizeof *twins->items, compare_times);
}

/* Returns how many entries have the stamp's time, from `*first` on; or 0, if too many do. */
static size_t find_time(struct twins *twins, struct stamp stamp, struct twin **first)
{
    const struct twin wanted = {.stamp = stamp};
    if (!twins->items)
        fill(twins);
    struct twin *end = *first =
        bsearch(&wanted, twins->items, twins->count, sizeof wanted, compare_times);
    if (!end)
        return 0;
    while (*first > twins->items && end - *first <= MOST_OF_ONE_TIME &&
           compare_times(*first - 1, &wanted) == 0)
        --*first;
    while (end < twins->items + twins->count && end - *first <= MOST_OF_ONE_TIME &&
           compare_times(end, &wanted) == 0)
        end++;
    return end - *first <= MOST_OF_ONE_TIME ? (size_t)(end - *first) : 0;
}

static struct entry *copy_of(struct twins *twins, const struct twin *twin)
{
    const struct entry *entry = twin->entry;
    const struct digest value = entry_value(entry);
    struct entry *copy =
        catalog_new_entry(twins->catalog, &value, (enum line_style)entry->style, twin->stamp);
    copy->key = entry->key;
    copy->is_link = entry->is_link;
    copy->is_taken = true;
    return copy;
}

void twins_preserve(struct twins *twins, const struct entry *entry)
{
    struct twin *first;
    const size_t count = find_time(twins, entry->stamp, &first);
    for (size_t i = 0; i < count; i++) {
        if (first[i].entry == entry)
            first[i].entry = copy_of(twins, &first[i]);
    }
}

/* The file's value of the entry's kind, or null. */
static const struct digest *value_for(const struct new_file *file, const struct entry *entry)
{
    for (size_t i = 0; i < file->value_count; i++) {
        if (file->values[i].algorithm == algorithms[entry->algorithm] &&
            file->values[i].parts == entry->parts)
            return &file->values[i];
    }
    return NULL;
}

static bool may_be_version_of(const struct new_file *file, const struct twin *twin)
{
    return file->is_link == twin->entry->is_link &&
           (file->stamp.size == twin->stamp.size ||
            (file->stamp.size < twin->stamp.size &&
             text_equals(path_base_name(file->name), path_base_name(twin->entry->key.name))));
}

/* Files that were written together may share a time, so the entry's own file must have left. */
struct entry *twins_find_spoilt(struct twins *twins, const struct new_file *file,
                                const struct entry *own)
{
    struct twin *first;
    const struct twin *found = NULL;
    const size_t count = find_time(twins, file->stamp, &first);
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = first[i].entry;
        const struct digest *value = value_for(file, entry);
        if (entry == own || !value || !may_be_version_of(file, &first[i]))
            continue;
        if (memcmp(value->bytes, entry->bytes, value->algorithm->size) == 0)
            return NULL;
        if (!found && !stamp_matches(first[i].stamp, catalog_look_for(twins->catalog, entry)))
            found = &first[i];
    }
    return found ? copy_of(twins, found) : NULL;
}

void twins_free(struct twins *twins)
{
    free(twins->items);
}
