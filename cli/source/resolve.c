/* Finds the file that a listed name means. */
#include "source/resolve.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

/* Bits, tried in every combination. */
enum { CUT_BLANKS = 1, TURN_SLASHES = 2, DROP_MARKER = 4 };

/* Most lists respell nothing, so what they cost is capped: these fit in 8 MiB. */
enum { MOST_EXACT_CLAIMS = 750000 };

/* Seeds that keep the kinds of claim apart. */
enum { CLAIM_EXACT = 1, CLAIM_RESPELLED = 2 };

void resolver_init_for_entries(struct resolver *resolver, const struct settings *settings)
{
    const bool respells = !settings->strict && !settings->zero;
    *resolver = (struct resolver){
        .base = settings->directory_fd,
        .strip_components = settings->strip_components,
        .is_confined = settings->directory != NULL,
        .drops_buckets = true,
        .respells = respells,
        /* --ignore-missing must not pass over a file that is there. */
        .finds_spellings = respells || (settings->ignore_missing && !settings->zero),
    };
}

void resolver_init_for_operands(struct resolver *resolver, const struct settings *settings)
{
    *resolver = (struct resolver){
        .base = settings->mode == MODE_CHECK ? AT_FDCWD : settings->directory_fd,
        .respells = !settings->strict,
        .finds_spellings = !settings->strict,
    };
}

/* Skips a component, and the slashes after it. */
static const char *next_component(const char *path)
{
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool leaves_directory(const char *path)
{
    if (path[0] == '/')
        return true;
    for (size_t depth = 0; *path; path = next_component(path)) {
        const size_t length = strcspn(path, "/");
        const size_t dots = strspn(path, ".") == length ? length : 0;
        if (dots == 2 && depth == 0)
            return true;
        if (dots != 1)
            depth = dots == 2 ? depth - 1 : depth + 1;
    }
    return false;
}

/* Returns the part of a listed name that is to be opened. Sets `refusal` if it must not be. */
static const char *place(const struct resolver *resolver, const char *listed, struct error *refusal)
{
    const char *name = listed;
    if (resolver->strip_components > 0) {
        name += strspn(name, "/");
        for (uint64_t i = 0; i < resolver->strip_components && *name; i++)
            name = next_component(name);
        if (*name == '\0') {
            *refusal = (struct error){.reason = "--strip-components leaves no name"};
            return listed;
        }
    }
    if (resolver->is_confined && leaves_directory(name))
        *refusal = (struct error){.reason = "the name leads out of the --directory; drop its "
                                            "leading part with --strip-components"};
    return name;
}

bool resolver_lacks(const struct resolver *resolver, const char *name, struct error *error)
{
    struct stat status;
    if (path_stat(resolver->base, name, &status, 0))
        return false;
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
        return true;
    *error = (struct error){.number = errno};
    return false;
}

static bool is_absent(const struct resolver *resolver, const char *listed, struct error *error)
{
    struct error refusal = {0};
    const char *name = place(resolver, listed, &refusal);
    return refusal.reason || resolver_lacks(resolver, name, error);
}

/* ---- Claims: one file never answers for two entries with different names */

/* The hash of a name without its `.` components and extra slashes. Overwrites the spelling. */
static uint64_t hash_tidied(struct resolver *resolver, uint64_t seed, const char *name)
{
    memmove(resolver->spelling, name, strlen(name) + 1);
    path_tidy(resolver->spelling);
    return hash_text(seed, resolver->spelling);
}

static void claim_exact(struct resolver *resolver, const char *name, struct error *refusal)
{
    const uint64_t claim = hash_tidied(resolver, CLAIM_EXACT, name);
    if (resolver->has_respelled &&
        hash_set_has(&resolver->claims, hash_text(CLAIM_RESPELLED, resolver->spelling)))
        refusal->reason = "this file has already answered for another entry, whose own is missing";
    else if (resolver->exact_claims++ >= MOST_EXACT_CLAIMS ||
             !hash_set_add(&resolver->claims, claim))
        resolver->forgot = resolver->exact_claims > MOST_EXACT_CLAIMS ? EOVERFLOW : errno;
}

/* Returns whether the file that the spelling names is free to answer for `listed`. */
static bool claim_respelled(struct resolver *resolver, const char *listed, struct error *refusal)
{
    struct hash_set *claims = &resolver->claims;
    const uint64_t exact =
        hash_tidied(resolver, CLAIM_EXACT, place(resolver, resolver->spelling, refusal));
    const uint64_t by_any = hash_text(CLAIM_RESPELLED, resolver->spelling);
    const uint64_t by_this = hash_text(by_any, listed);
    if (hash_set_has(claims, exact) ||
        (hash_set_has(claims, by_any) && !hash_set_has(claims, by_this)))
        return false;
    if (resolver->forgot == ENOMEM)
        refusal->number = ENOMEM;
    else if (resolver->forgot != 0)
        refusal->reason = "the name is misspelt, and too many came before it to tell whether the "
                          "file that it may mean is listed too";
    else if (!hash_set_add(claims, by_any) || !hash_set_add(claims, by_this))
        refusal->number = errno;
    resolver->has_respelled = true;
    return !error_is_set(*refusal);
}

/* ---- Respelling */

static unsigned respellings_of(const char *listed, enum spelling spelling)
{
    if (spelling == SPELLING_EXACT)
        return 0;
    return (text_trimmed_length(listed) < strlen(listed) ? CUT_BLANKS : 0U) |
           (strchr(listed, '\\') ? TURN_SLASHES : 0U) |
           (spelling == SPELLING_MAYBE_MARKED ? DROP_MARKER : 0U);
}

static const char *respell(struct resolver *resolver, const char *listed, unsigned how)
{
    char *name = resolver->spelling;
    stpcpy(name, listed + (how & DROP_MARKER ? 1 : 0));
    if (how & CUT_BLANKS)
        name[text_trimmed_length(name)] = '\0';
    while ((how & TURN_SLASHES) && (name = strchr(name, '\\')))
        *name = '/';
    return resolver->spelling;
}

/* Returns how to respell a name that means no file so that it does, or 0. */
static unsigned find_spelling(struct resolver *resolver, const char *listed, unsigned choices,
                              struct error *refusal)
{
    for (unsigned how = 1; how <= choices; how++) {
        if ((how & ~choices) == 0 && !is_absent(resolver, respell(resolver, listed, how), refusal))
            return error_is_set(*refusal) ? 0 : how;
    }
    return 0;
}

/* Returns the spelling to use. */
static const char *spell(struct resolver *resolver, const char *listed, struct request *request,
                         struct error *refusal)
{
    char *room = array_reserve(resolver->spelling, &resolver->capacity, strlen(listed) + 1, 1);
    if (!room) {
        refusal->number = errno;
        return listed;
    }
    resolver->spelling = room;

    const unsigned choices = respellings_of(listed, request->spelling);
    if (choices == 0 || !is_absent(resolver, listed, refusal)) {
        if (resolver->respells && request->if_absent != ABSENT_IS_PROSE)
            claim_exact(resolver, place(resolver, listed, refusal), refusal);
        return listed;
    }
    const unsigned how = find_spelling(resolver, listed, choices, refusal);
    if (how != 0 && !resolver->respells)
        *refusal = (struct error){"--strict takes the name as it is spelt", ENOENT};
    else if (how != 0)
        request->is_respelled = claim_respelled(resolver, listed, refusal);
    return request->is_respelled ? respell(resolver, listed, how) : listed;
}

const char *resolve(struct resolver *resolver, const char *listed, struct request *request)
{
    struct error refusal = {0};
    const char *key = resolver->drops_buckets ? object_without_bucket(listed) : listed;
    if (key != listed && resolver_lacks(resolver, listed, &refusal))
        listed = key;
    const char *spelling =
        resolver->finds_spellings ? spell(resolver, listed, request, &refusal) : listed;
    const char *name = place(resolver, spelling, &refusal);
    if (error_is_set(refusal) && !error_is_set(request->refusal))
        request->refusal = refusal;
    if (error_is_set(refusal) && request->if_absent == ABSENT_IS_MISSING)
        request->if_absent = ABSENT_IS_REFUSED;
    return name;
}

void resolver_free(struct resolver *resolver)
{
    hash_set_free(&resolver->claims);
    free(resolver->spelling);
}
