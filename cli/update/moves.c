/* The gone entries are sorted in several orders, and searched by the first few fields of each. */
#include "update/moves.h"

#include <stdlib.h>

enum field { FIELD_NONE, FIELD_SIZE, FIELD_WIDTH, FIELD_SUM, FIELD_BASE_NAME, FIELD_TIME };

static const enum field orders[MOVE_ORDERS][FIELD_TIME + 1] = {
    [BY_SUM] = {FIELD_SIZE, FIELD_WIDTH, FIELD_SUM, FIELD_BASE_NAME, FIELD_TIME},
    [BY_NAME] = {FIELD_BASE_NAME, FIELD_SIZE, FIELD_TIME},
    [BY_TIME] = {FIELD_SIZE, FIELD_TIME},
};

/* What is compared, of an entry or a file. */
struct facts {
    const char *name;
    struct stamp stamp;
    size_t width;
    const uint8_t *sum;
    bool is_link;
};

enum wanted { ANY_ENTRY, FREE_ENTRY };

struct search {
    enum move_order order;
    enum field last; /* the last field that must be equal */
    enum wanted wanted;
};

static struct facts facts_of(const struct entry *entry)
{
    return (struct facts){entry->key.name, entry->stamp, algorithms[entry->algorithm]->size,
                          entry->bytes, entry->is_link};
}

static int compare_field(const struct facts *a, const struct facts *b, enum field field)
{
    switch (field) {
    case FIELD_SIZE:
        return a->stamp.is_set != b->stamp.is_set ? ORDER(a->stamp.is_set, b->stamp.is_set)
                                                  : ORDER(a->stamp.size, b->stamp.size);
    case FIELD_WIDTH:
        return ORDER(a->width, b->width);
    case FIELD_SUM:
        return memcmp(a->sum, b->sum, a->width);
    case FIELD_BASE_NAME:
        return strcmp(path_base_name(a->name), path_base_name(b->name));
    default:
        return stamp_compare(a->stamp, b->stamp);
    }
}

static int compare(const struct entry *entry, const struct facts *facts, enum move_order order,
                   enum field last)
{
    const struct facts own = facts_of(entry);
    if (own.is_link != facts->is_link)
        return ORDER(own.is_link, facts->is_link);
    for (const enum field *field = orders[order];; field++) {
        const int result = compare_field(&own, facts, *field);
        if (result != 0 || *field == last)
            return result;
    }
}

/*
 * Orders entries that are otherwise equal. A search by sum takes them in the order of their names,
 * as their files are likely to come. A search for a lookalike goes the other way, so that it
 * reserves the entry that will be needed last, and few files have to wait.
 */
static int compare_items(const void *a, const void *b, enum move_order order)
{
    const struct entry *first = *(struct entry *const *)a;
    const struct facts second = facts_of(*(struct entry *const *)b);
    const int result = compare(first, &second, order, FIELD_TIME);
    if (result != 0)
        return result;
    return order == BY_SUM ? strcmp(first->key.name, second.name)
                           : strcmp(second.name, first->key.name);
}

static int compare_by_sum(const void *a, const void *b)
{
    return compare_items(a, b, BY_SUM);
}

static int compare_by_name(const void *a, const void *b)
{
    return compare_items(a, b, BY_NAME);
}

static int compare_by_time(const void *a, const void *b)
{
    return compare_items(a, b, BY_TIME);
}

void moves_add(struct moves *moves, struct entry *gone)
{
    entry_list_add(&moves->indexes[BY_SUM].entries, gone);
    entry_list_add(&moves->indexes[BY_NAME].entries, gone);
    if (gone->stamp.nanoseconds != 0)
        entry_list_add(&moves->indexes[BY_TIME].entries, gone);
    moves->algorithms |= algorithm_bit(algorithms[gone->algorithm]);
}

void moves_sort(struct moves *moves)
{
    static int (*const comparers[])(const void *, const void *) = {compare_by_sum, compare_by_name,
                                                                   compare_by_time};
    for (enum move_order order = 0; order < MOVE_ORDERS; order++) {
        struct move_index *index = &moves->indexes[order];
        array_sort(index->entries.items, index->entries.count, sizeof(struct entry *),
                   comparers[order]);
        index->skips = xcalloc(index->entries.count, sizeof *index->skips);
    }
}

/* ---- Searching */

static size_t skip_taken(const struct move_index *index, size_t start)
{
    size_t found = start;
    while (found < index->entries.count && index->entries.items[found]->is_taken)
        found += MAX(index->skips[found], 1);
    for (size_t i = start, step; i < found; i += step) {
        step = MAX(index->skips[i], 1);
        index->skips[i] = (uint32_t)(found - i);
    }
    return found;
}

/* The place of the first entry that is not below these facts. */
static size_t lower_bound(const struct move_index *index, const struct facts *facts,
                          struct search search)
{
    size_t low = 0;
    for (size_t high = index->entries.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare(index->entries.items[middle], facts, search.order, search.last) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The entry at this place, if there is one, and it has all that is searched for but the time. */
static struct entry *alike_at(const struct move_index *index, size_t place,
                              const struct facts *facts, struct search search)
{
    const enum field *last = orders[search.order];
    while (*last != search.last && last[1] != FIELD_TIME)
        last++;
    struct entry *entry = place < index->entries.count ? index->entries.items[place] : NULL;
    return entry && compare(entry, facts, search.order, *last) == 0 ? entry : NULL;
}

static struct entry *alike_from(const struct move_index *index, size_t first,
                                const struct facts *facts, struct search search)
{
    return alike_at(index, search.wanted == FREE_ENTRY ? skip_taken(index, first) : first, facts,
                    search);
}

/* Times are equal if they differ only in precision, so each precision takes a search of its own. */
static struct entry *find(const struct moves *moves, struct facts facts, struct search search)
{
    const struct move_index *index = &moves->indexes[search.order];
    if (search.last != FIELD_TIME)
        return alike_from(index, lower_bound(index, &facts, search), &facts, search);
    const struct stamp stamp = facts.stamp;
    for (size_t i = 0; stamp_earliest_match(stamp, i, &facts.stamp); i++) {
        const size_t first = lower_bound(index, &facts, search);
        struct entry *entry = alike_from(index, first, &facts, search);
        if (entry && stamp_matches(entry->stamp, stamp))
            return entry;
        /* The other precisions give earlier times, so they can only find an earlier entry. */
        if (first == 0 || !alike_at(index, first - 1, &facts, search))
            break;
    }
    return NULL;
}

static struct entry *find_lookalike(const struct moves *moves, const struct new_file *file,
                                    enum wanted wanted)
{
    const struct facts facts = {file->name, file->stamp, .is_link = file->is_link};
    struct entry *entry = find(moves, facts, (struct search){BY_NAME, FIELD_TIME, wanted});
    if (!entry && file->stamp.nanoseconds != 0)
        entry = find(moves, facts, (struct search){BY_TIME, FIELD_TIME, wanted});
    if (!entry && file->stamp.is_set)
        entry = find(moves, facts, (struct search){BY_NAME, FIELD_SIZE, wanted});
    if (!entry && moves->suspects_unstamped)
        entry = find(moves, (struct facts){file->name, .is_link = file->is_link},
                     (struct search){BY_NAME, FIELD_SIZE, wanted});
    return entry;
}

/*
 * Finds a gone entry that has the file's sum. Of several, it prefers one that also has its base
 * name and time, and then one with its base name. An entry with no stamp has no size to compare, so
 * it takes a search of its own.
 */
static struct move find_by_sum(const struct moves *moves, const struct new_file *file,
                               enum wanted wanted)
{
    static const struct {
        enum field last;
        bool has_stamp;
    } likenesses[] = {{FIELD_TIME, true},
                      {FIELD_BASE_NAME, true},
                      {FIELD_BASE_NAME, false},
                      {FIELD_SUM, true},
                      {FIELD_SUM, false}};
    for (size_t i = 0; i < COUNT_OF(likenesses); i++) {
        const struct search search = {BY_SUM, likenesses[i].last, wanted};
        const struct stamp stamp = likenesses[i].has_stamp ? file->stamp : (struct stamp){0};
        for (const struct digest *value = file->values; value < file->values + file->value_count;
             value++) {
            const struct facts facts = {file->name, stamp, value->algorithm->size, value->bytes,
                                        file->is_link};
            struct entry *entry = find(moves, facts, search);
            if (entry)
                return (struct move){MOVE_INTACT, entry};
        }
    }
    return (struct move){.kind = MOVE_NONE};
}

algorithm_set moves_algorithms(const struct moves *moves, const struct new_file *file)
{
    const struct search search = {BY_SUM, .last = FIELD_WIDTH};
    algorithm_set needed = 0;
    algorithm_set rest = moves->algorithms;
    for (const struct algorithm *each; (each = algorithm_take(&rest));) {
        const struct facts unstamped = {.width = each->size, .is_link = file->is_link};
        struct facts stamped = unstamped;
        stamped.stamp = file->stamp;
        if (find(moves, stamped, search) || find(moves, unstamped, search))
            needed |= algorithm_bit(each);
    }
    return needed;
}

const struct entry *moves_find_by_name(const struct moves *moves, const struct new_file *file)
{
    const struct entry *entry = find_lookalike(moves, file, ANY_ENTRY);
    return entry ? entry
                 : find(moves, (struct facts){file->name, .is_link = file->is_link},
                        (struct search){BY_NAME, .last = FIELD_BASE_NAME});
}

/* ---- The sieve, which has a trait for each way in which find_lookalike() searches */

static uint64_t trait_of_name(const char *name)
{
    uint64_t hash = 0;
    for (const char *next = path_base_name(name); *next; next++)
        hash = hash_mix(hash ^ (uint8_t)*next);
    return hash;
}

static uint64_t with_size(uint64_t trait, struct stamp stamp)
{
    return hash_mix(hash_mix(trait) ^ stamp.size);
}

static int compare_traits(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

void moves_sieve_add(struct moves *moves, const struct new_file *file)
{
    const uint64_t name = trait_of_name(file->name);
    const uint64_t traits[] = {name, with_size(name, file->stamp),
                               with_size((uint64_t)file->stamp.seconds, file->stamp)};
    moves->traits = array_reserve(moves->traits, &moves->trait_capacity,
                                  moves->trait_count + COUNT_OF(traits), sizeof *traits);
    memcpy(moves->traits + moves->trait_count, traits, sizeof traits);
    moves->trait_count += COUNT_OF(traits);
}

void moves_sieve_sort(struct moves *moves)
{
    array_sort(moves->traits, moves->trait_count, sizeof *moves->traits, compare_traits);
}

static bool has_trait(const struct moves *moves, uint64_t trait)
{
    return bsearch(&trait, moves->traits, moves->trait_count, sizeof trait, compare_traits) != NULL;
}

/* Two times that both have a fraction can only match within one second. */
bool moves_sieve_passes(const struct moves *moves, const struct entry *entry)
{
    const uint64_t name = trait_of_name(entry->key.name);
    const struct stamp stamp = entry->stamp;
    if (!stamp.is_set)
        return moves->suspects_unstamped && has_trait(moves, name);
    return has_trait(moves, with_size(name, stamp)) ||
           (stamp.nanoseconds != 0 && has_trait(moves, with_size((uint64_t)stamp.seconds, stamp)));
}

/* ---- Deciding */

void moves_announce(struct moves *moves, const struct new_file *file)
{
    struct entry *lookalike = find_lookalike(moves, file, ANY_ENTRY);
    if (lookalike)
        lookalike->lookalikes++;
}

struct move moves_decide(struct moves *moves, const struct new_file *file, enum move_time time)
{
    struct entry *lookalike = find_lookalike(moves, file, ANY_ENTRY);
    const struct move move = find_by_sum(moves, file, FREE_ENTRY);
    const bool is_rotten = !move.entry && lookalike && !find_by_sum(moves, file, ANY_ENTRY).entry;
    const bool is_contested =
        move.entry && move.entry->lookalikes > (move.entry == lookalike ? 1 : 0);
    if ((is_rotten && time < LAST_OF_ALL) || (is_contested && time < AT_THE_END))
        return (struct move){.kind = MOVE_UNDECIDED};
    if (lookalike && lookalike->lookalikes > 0)
        lookalike->lookalikes--;
    if (!is_rotten)
        return move;
    /* Prefer an entry that no file has taken, unless only the taken one has this file's stamp. */
    struct entry *other = find_lookalike(moves, file, FREE_ENTRY);
    const bool is_as_like = other && (stamp_matches(other->stamp, file->stamp) ||
                                      !stamp_matches(lookalike->stamp, file->stamp));
    return (struct move){MOVE_ROTTEN, is_as_like ? other : lookalike};
}

void moves_free(struct moves *moves)
{
    free(moves->traits);
    for (enum move_order order = 0; order < MOVE_ORDERS; order++) {
        free(moves->indexes[order].entries.items);
        free(moves->indexes[order].skips);
    }
}
