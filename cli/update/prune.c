/*
 * --prune's guard. A disk that is not mounted looks like a directory whose files are all gone, so
 * such a directory keeps its entries. It takes a listed file that is still inside to show that the
 * disk is there. An empty file doesn't, because any marker on a bare mount point matches it.
 *
 * The guard holds for every directory, be it empty or gone; with --prune=all, only for operands.
 */
#include "update/scan.h"

/* A file that has moved speaks only for the directories that held it both before and after. */
static void mark_mounted(struct scan *scan, const struct entry *entry)
{
    struct names *names = &scan->catalog->names;
    for (struct holder now = {.path = entry->new_name};
         now.path && names_next_holder(names, &now);) {
        if (now.directory->scope)
            now.directory->scope->mark = entry;
    }
    for (struct holder before = {.path = entry->key.name}; names_next_holder(names, &before);) {
        struct scope *scope = before.directory->scope;
        if (scope)
            scope->is_mounted |= !entry->new_name || scope->mark == entry;
    }
}

static void find_mounted(struct scan *scan)
{
    const struct directory *done = NULL;
    for (const struct entry *entry = scan->catalog->lines; entry; entry = entry->next) {
        if ((entry->stamp.is_set && entry->stamp.size == 0) || !entry->key.name)
            continue;
        if (entry->new_name) {
            mark_mounted(scan, entry);
        } else if (entry->presence == PRESENCE_THERE && entry->key.directory != done) {
            mark_mounted(scan, entry);
            done = entry->key.directory;
        }
    }
}

static bool is_undecided(const struct scope *scope)
{
    return scope && scope->is_in_doubt && !scope->is_mounted;
}

static void mark_in_doubt(struct scan *scan)
{
    const struct directory *done = NULL;
    for (size_t i = 0; i < scan->gone.count; i++) {
        const struct entry *entry = scan->gone.items[i];
        if (entry->new_name || entry->key.directory == done)
            continue;
        done = entry->key.directory;
        for (struct holder holder = {.path = entry->key.name};
             names_next_holder(&scan->catalog->names, &holder);) {
            if (holder.directory->scope)
                holder.directory->scope->is_in_doubt = true;
        }
    }
}

static bool has_undecided_holder(struct scan *scan, const struct entry *entry)
{
    bool has_one = false;
    for (struct holder holder = {.path = entry->key.name};
         names_next_holder(&scan->catalog->names, &holder);)
        has_one |= is_undecided(holder.directory->scope);
    return has_one;
}

/* A file that no operand reaches speaks too. It is looked for only if that could settle a doubt. */
static void find_mounted_elsewhere(struct scan *scan)
{
    const struct directory *done = NULL;
    mark_in_doubt(scan);
    for (const struct entry *entry = scan->catalog->lines; entry; entry = entry->next) {
        if (!entry->key.name || entry->presence != PRESENCE_UNKNOWN || entry->key.directory == done)
            continue;
        if (!has_undecided_holder(scan, entry))
            done = entry->key.directory;
        else if (catalog_look_for(scan->catalog, entry).size > 0)
            mark_mounted(scan, entry);
    }
}

static void spare(struct scan *scan, const char *name)
{
    scan->spared = array_reserve(scan->spared, &scan->spared_capacity, scan->spared_count + 1,
                                 sizeof *scan->spared);
    scan->spared[scan->spared_count++] = name;
}

static bool is_guarded(const struct scan *scan, const struct directory *directory)
{
    const struct scope *scope = directory->scope;
    return scope && !scope->is_mounted &&
           (scope->operand || (scan->settings->prune != PRUNE_ALL && scope->spelling));
}

static const char *name_of(struct scan *scan, const struct scope *scope)
{
    if (scope->operand)
        return scope->operand;
    return scope->spelling_length > 0
               ? arena_copy(&scan->arena, scope->spelling, scope->spelling_length)
               : ".";
}

/* Returns whether a directory above the entry may be an unmounted disk, and spares one of those. */
static bool spare_holder(struct scan *scan, const struct entry *entry)
{
    struct scope *spared = NULL;
    for (struct holder holder = {.path = entry->key.name};
         names_next_holder(&scan->catalog->names, &holder);) {
        struct scope *scope = holder.directory->scope;
        if (is_guarded(scan, holder.directory) && (!spared || (scope->operand && !spared->operand)))
            spared = scope;
    }
    if (spared && !spared->is_spared) {
        spared->is_spared = true;
        spare(scan, name_of(scan, spared));
    }
    return spared != NULL;
}

static bool has_missing(const struct scan *scan)
{
    for (size_t i = 0; i < scan->gone.count; i++) {
        if (!scan->gone.items[i]->new_name)
            return true;
    }
    return false;
}

void scan_guard(struct scan *scan)
{
    if (!has_missing(scan))
        return;
    find_mounted(scan);
    if (scan->unknown_count > 0)
        find_mounted_elsewhere(scan);
    for (size_t i = 0; i < scan->gone.count; i++) {
        struct entry *entry = scan->gone.items[i];
        entry->is_prunable = !entry->new_name && !spare_holder(scan, entry);
    }
}
