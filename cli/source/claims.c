/* Notes of exact names, and the table that they turn into. */
#include "source/claims.h"

#include "base/macros.h"
#include "base/path.h"

#include <stdlib.h>

/* The notes of a sorted list fit in 8 MiB. A shuffled one repeats its directories. */
enum { MOST_EXACT = 750000 };
#define MOST_DIRECTORY_BYTES (64 * MIB)

/* The directory of the noted names from `first` on. */
struct noted_directory {
    const char *path; /* with its last slash */
    size_t first;
};

struct claim {
    uint64_t file; /* the hash of its key */
    claimant claimant;
};

static void note(struct claims *claims, const char *name)
{
    const size_t length = (size_t)(path_base_name(name) - name);
    const size_t count = claims->directory_count;
    const char *latest = count > 0 ? claims->directories[count - 1].path : NULL;
    if (!latest || strncmp(latest, name, length) != 0 || latest[length] != '\0') {
        claims->directories = array_reserve(claims->directories, &claims->directory_capacity,
                                            count + 1, sizeof *claims->directories);
        claims->directories[claims->directory_count++] =
            (struct noted_directory){arena_copy(&claims->arena, name, length), claims->exact_count};
        claims->directory_bytes += length;
    }
    claims->noted = array_reserve(claims->noted, &claims->noted_capacity, claims->exact_count + 1,
                                  sizeof *claims->noted);
    claims->noted[claims->exact_count++] = hash_text(0, name + length);
}

static claimant *find(struct claims *claims, const struct directory *directory, uint64_t base,
                      bool may_add)
{
    const uint64_t file = hash_mix(hash_mix((uintptr_t)directory) ^ base);
    struct claim *claim;
    for (size_t probes = 0; (claim = table_next(&claims->files, file, &probes));) {
        if (claim->file == file)
            return &claim->claimant;
    }
    if (!may_add)
        return NULL;
    claim = arena_take(&claims->arena, sizeof *claim);
    *claim = (struct claim){file, CLAIMANT_NONE};
    table_add(&claims->files, file, claim);
    return &claim->claimant;
}

static void make_keys(struct claims *claims)
{
    size_t end = claims->exact_count;
    for (size_t i = claims->directory_count; i-- > 0;) {
        const struct key key = names_key(&claims->names, claims->directories[i].path);
        while (end > claims->directories[i].first)
            *find(claims, key.directory, claims->noted[--end], true) = CLAIMANT_EXACT;
    }
    claims->has_keys = true;
}

claimant *claims_find(struct claims *claims, const char *name, bool is_exact)
{
    const bool has_room = claims->has_no_limit || (claims->exact_count < MOST_EXACT &&
                                                   claims->directory_bytes < MOST_DIRECTORY_BYTES);
    claims->is_incomplete |= is_exact && !has_room;
    if (!claims->has_keys && (is_exact || claims->is_incomplete)) {
        if (has_room)
            note(claims, name);
        return NULL;
    }
    if (!claims->has_keys)
        make_keys(claims);
    claims->exact_count += is_exact;
    return find(claims, names_key(&claims->names, name).directory,
                hash_text(0, path_base_name(name)), !claims->is_incomplete);
}

void claims_free(struct claims *claims)
{
    names_free(&claims->names);
    free(claims->noted);
    free(claims->directories);
    table_free(&claims->files);
    arena_free(&claims->arena);
}
