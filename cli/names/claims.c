/* Notes of exact names, and the table that they turn into. */
#include "names/claims.h"

#include "base/macros.h"
#include "base/path.h"

#include <stdlib.h>

/* The notes of a sorted list fit in 7 MiB. A shuffled one repeats its directories. */
enum { MOST_EXACT = 1200000 };
#define MOST_DIRECTORY_BYTES (64 * MIB)

/* The hash of a base name. Two names of one directory share 48 bits far less often than a CRC. */
struct note {
    uint8_t bytes[6];
};

/* What the notes from `first` on have in common. */
struct note_run {
    const char *directory; /* with its last slash */
    size_t first;
    struct claim claim;
};

struct claimed_file {
    uint64_t hash; /* of its key */
    struct claim claim;
};

bool claim_merge(struct claim *held, struct claim claim)
{
    if (held->list != 0 && held->misspelling != claim.misspelling)
        return false;
    if (held->list == claim.list) {
        claim.as_file |= held->as_file;
        claim.as_link |= held->as_link;
    }
    *held = claim;
    return true;
}

bool claim_covers(struct claim held, struct claim claim)
{
    return held.list == claim.list && held.misspelling == claim.misspelling &&
           held.as_file >= claim.as_file && held.as_link >= claim.as_link;
}

static struct note note_of(const char *name)
{
    const uint64_t hash = hash_text(0, path_base_name(name));
    struct note note;
    memcpy(&note, &hash, sizeof note);
    return note;
}

static void add_note(struct claims *claims, const char *name, struct claim claim)
{
    const size_t length = (size_t)(path_base_name(name) - name);
    const size_t count = claims->run_count;
    const struct note_run *run = count > 0 ? &claims->runs[count - 1] : NULL;
    if (!run || !claim_covers(run->claim, claim) || !claim_covers(claim, run->claim) ||
        strncmp(run->directory, name, length) != 0 || run->directory[length] != '\0') {
        claims->runs = array_reserve(claims->runs, &claims->run_capacity, count + 1, sizeof *run);
        claims->runs[claims->run_count++] =
            (struct note_run){arena_copy(&claims->arena, name, length), claims->exact_count, claim};
        claims->directory_bytes += length;
    }
    claims->notes = array_reserve(claims->notes, &claims->note_capacity, claims->exact_count + 1,
                                  sizeof *claims->notes);
    claims->notes[claims->exact_count++] = note_of(name);
}

/* Returns null if the file has no claim yet, and none may be added. */
static struct claim *find(struct claims *claims, const struct directory *directory,
                          struct note note, bool may_add)
{
    uint64_t base = 0;
    memcpy(&base, &note, sizeof note);
    const uint64_t hash = hash_mix(hash_mix((uintptr_t)directory) ^ base);
    struct claimed_file *file;
    for (size_t probes = 0; (file = table_next(&claims->files, hash, &probes));) {
        if (file->hash == hash)
            return &file->claim;
    }
    if (!may_add)
        return NULL;
    file = arena_take(&claims->arena, sizeof *file);
    *file = (struct claimed_file){.hash = hash};
    table_add(&claims->files, hash, file);
    return &file->claim;
}

static void make_keys(struct claims *claims)
{
    for (size_t i = 0; i < claims->run_count; i++) {
        const struct note_run *run = &claims->runs[i];
        const size_t end = i + 1 < claims->run_count ? run[1].first : claims->exact_count;
        const struct directory *directory = names_key(&claims->names, run->directory).directory;
        for (size_t note = run->first; note < end; note++)
            claim_merge(find(claims, directory, claims->notes[note], true), run->claim);
    }
    claims->has_keys = true;
}

static struct claim *look_up(struct claims *claims, const char *name, bool may_add)
{
    if (!claims->has_keys)
        make_keys(claims);
    return find(claims, names_key(&claims->names, name).directory, note_of(name), may_add);
}

enum claim_result claims_add(struct claims *claims, const char *name, struct claim claim,
                             bool has_no_limit)
{
    const bool is_exact = claim.misspelling == 0;
    const bool has_room = has_no_limit || (claims->exact_count < MOST_EXACT &&
                                           claims->directory_bytes < MOST_DIRECTORY_BYTES);
    claims->is_incomplete |= is_exact && !has_room;
    struct claim *held = NULL;
    if (claims->has_keys || (!is_exact && !claims->is_incomplete)) {
        held = look_up(claims, name, !claims->is_incomplete);
        claims->exact_count += is_exact;
    } else if (is_exact && has_room) {
        add_note(claims, name, claim);
    }
    if (held)
        return claim_merge(held, claim) ? CLAIM_GRANTED : CLAIM_TAKEN;
    return is_exact ? CLAIM_GRANTED : CLAIM_PAST_LIMIT;
}

struct claim claims_on(struct claims *claims, const char *name)
{
    const struct claim *held = look_up(claims, name, false);
    return held ? *held : (struct claim){0};
}

void claims_free(struct claims *claims)
{
    names_free(&claims->names);
    free(claims->notes);
    free(claims->runs);
    table_free(&claims->files);
    arena_free(&claims->arena);
}
