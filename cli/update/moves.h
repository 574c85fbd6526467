/*
 * Which gone entry, if any, a new file used to be. This only compares: it touches no file.
 *
 * A file has moved if it has a gone entry's size and sum. It has moved and rotted if it has no gone
 * entry's sum, but looks like one: it has that entry's size, and either its base name or a time
 * with a fraction of a second, which another file is unlikely to share. Only a link can be a link.
 *
 * Files are decided as they are read, so that an interrupted update keeps its work. But the run
 * must not give away an entry that looks like a file still to be read: if that file is rotten, only
 * the entry can show it. Such a decision waits for the end.
 */
#ifndef UPDATE_MOVES_H
#define UPDATE_MOVES_H

#include "update/catalog.h"

enum move_order { BY_SUM, BY_NAME, BY_TIME, MOVE_ORDERS };

/* Zero it to start. Each search takes logarithmic time, however alike the entries are. */
struct moves {
    struct move_index {
        struct entry_list entries;
        uint32_t *skips; /* for each, how many from there on are known to be taken */
    } indexes[MOVE_ORDERS];
    algorithm_set algorithms; /* of the entries */
    uint64_t *traits;         /* of the new files, hashed and sorted */
    size_t trait_count;
    size_t trait_capacity;
    /* Once an update has written the manifest, an entry with no stamp is one that has failed. */
    bool suspects_unstamped;
};

struct new_file {
    const char *name;
    bool is_link;
    struct stamp stamp;
    const struct digest *values; /* once it has been read */
    size_t value_count;
};

/*
 * When a file is decided. Of those that wait, the intact ones go first, AT_THE_END, so that no
 * rotten one takes an entry that is theirs. The rest go LAST_OF_ALL.
 */
enum move_time { DURING_THE_RUN, AT_THE_END, LAST_OF_ALL };

struct move {
    enum { MOVE_NONE, MOVE_INTACT, MOVE_ROTTEN, MOVE_UNDECIDED } kind;
    struct entry *entry; /* the caller marks it as taken */
};

/*
 * A sieve, which spares a look at the disk for nearly every entry that no operand reaches. Once it
 * has every new file, and is sorted, it passes at least each entry that looks like one of them.
 */
void moves_sieve_add(struct moves *moves, const struct new_file *file);
void moves_sieve_sort(struct moves *moves);
bool moves_sieve_passes(const struct moves *moves, const struct entry *entry);

/* Add each gone entry, and sort them. Then announce each new file, before any is decided. */
void moves_add(struct moves *moves, struct entry *gone);
void moves_sort(struct moves *moves);
void moves_announce(struct moves *moves, const struct new_file *file);

/* The algorithms of the entries that a file could be, which it must be hashed with. */
algorithm_set moves_algorithms(const struct moves *moves, const struct new_file *file);

/* An entry with the file's base name and, if there is a choice, its stamp; or null. */
const struct entry *moves_find_by_name(const struct moves *moves, const struct new_file *file);

struct move moves_decide(struct moves *moves, const struct new_file *file, enum move_time time);

void moves_free(struct moves *moves);

#endif
