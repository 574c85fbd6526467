/* Notes of exact names, and the table that they turn into. */
#include "names/claims.h"

#include "base/macros.h"
#include "base/path.h"

#include <stdlib.h>

/*
 * Limits on memory. The notes of this many names take 7 MiB. A shuffled list also stores a
 * directory's path again for almost every name, so those bytes have a limit of their own.
 */
enum { MOST_EXACT = 1200000 };
#define MOST_DIRECTORY_BYTES (64 * MIB)

/* 48 bits of a base name's hash. Two names collide far less often than two files' CRCs do. */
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

/* The low bit is set so that no hash is 0, which stands for an exact name. */
uint32_t claim_misspelling(const char *listed)
{
    return (uint32_t)hash_text(0, listed) | 1;
}

static bool claim_is_exact(struct claim claim)
{
    return claim.misspelling == 0;
}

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

/* ---- The table, which has each claimed file under a hash of its directory and its note */

static uint64_t hash_of(const struct directory *directory, struct note note)
{
    uint64_t base = 0;
    memcpy(&base, &note, sizeof note);
    return hash_mix(hash_mix((uintptr_t)directory) ^ base);
}

/* Returns null if the file is not in the table. */
static struct claimed_file *find(const struct claims *claims, uint64_t hash)
{
    struct claimed_file *file;
    for (size_t probes = 0; (file = table_next(&claims->files, hash, &probes));) {
        if (file->hash == hash)
            break;
    }
    return file;
}

static struct claimed_file *find_or_add(struct claims *claims, uint64_t hash)
{
    struct claimed_file *file = find(claims, hash);
    if (!file) {
        file = arena_take(&claims->arena, sizeof *file);
        *file = (struct claimed_file){.hash = hash};
        table_add(&claims->files, hash, file);
    }
    return file;
}

/* Turns the notes into the table. From then on, no more notes are taken. */
static void make_keys(struct claims *claims)
{
    for (size_t i = 0; i < claims->run_count; i++) {
        const struct note_run *run = &claims->runs[i];
        const size_t end = i + 1 < claims->run_count ? run[1].first : claims->exact_count;
        const struct directory *directory = names_key(&claims->names, run->directory).directory;
        for (size_t note = run->first; note < end; note++)
            claim_merge(&find_or_add(claims, hash_of(directory, claims->notes[note]))->claim,
                        run->claim);
    }
    claims->has_keys = true;
}

static uint64_t hash_of_name(struct claims *claims, const char *name)
{
    if (!claims->has_keys)
        make_keys(claims);
    return hash_of(names_key(&claims->names, name).directory, note_of(name));
}

/*
 * For a claim that there is no room to record. An exact name is right anyway, but a misspelt one
 * might take the file of an exact name that went unrecorded.
 */
static enum claim_result without_record(struct claim claim)
{
    return claim_is_exact(claim) ? CLAIM_GRANTED : CLAIM_PAST_LIMIT;
}

enum claim_result claims_add(struct claims *claims, const char *name, struct claim claim,
                             bool has_no_limit)
{
    const bool is_exact = claim_is_exact(claim);
    const bool has_room = has_no_limit || (claims->exact_count < MOST_EXACT &&
                                           claims->directory_bytes < MOST_DIRECTORY_BYTES);
    claims->is_incomplete |= is_exact && !has_room;
    if (!claims->has_keys && is_exact && has_room) {
        add_note(claims, name, claim);
        return CLAIM_GRANTED;
    }
    if (!claims->has_keys && claims->is_incomplete)
        return without_record(claim);

    const uint64_t hash = hash_of_name(claims, name);
    claims->exact_count += is_exact;
    if (claims->is_incomplete && !find(claims, hash))
        return without_record(claim);
    return claim_merge(&find_or_add(claims, hash)->claim, claim) ? CLAIM_GRANTED : CLAIM_TAKEN;
}

struct claim claims_on(struct claims *claims, const char *name)
{
    const struct claimed_file *file = find(claims, hash_of_name(claims, name));
    return file ? file->claim : (struct claim){0};
}

void claims_free(struct claims *claims)
{
    names_free(&claims->names);
    free(claims->notes);
    free(claims->runs);
    table_free(&claims->files);
    arena_free(&claims->arena);
}
