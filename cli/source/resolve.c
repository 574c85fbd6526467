/* Finds the file that a listed name means. */
#include "source/resolve.h"

#include "source/names.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Placing a name under the base directory */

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
    for (size_t level = 0; *path; path = next_component(path)) {
        const size_t length = strcspn(path, "/");
        const size_t dots = strspn(path, ".") == length ? length : 0;
        if (dots == 2 && level == 0)
            return true;
        if (dots != 1)
            level = dots == 2 ? level - 1 : level + 1;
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

/*
 * ---- Claims, so that one file never answers for two entries with different names
 *
 * Every check pays for these, though few lists need them. So a claim is only the hash of a tidied
 * name, which takes no system call, and there is a limit that fits in 8 MiB.
 */

enum { MOST_CLAIMS = 750000 };

/* These seeds keep the kinds of claim apart. */
enum { CLAIM_EXACT = 1, CLAIM_RESPELLED = 2 };

static uint64_t *find_claim(const struct resolver *resolver, uint64_t claim)
{
    size_t i = (size_t)claim & (resolver->claim_capacity - 1);
    while (resolver->claims[i] != 0 && resolver->claims[i] != claim)
        i = (i + 1) & (resolver->claim_capacity - 1);
    return &resolver->claims[i];
}

static bool has_claim(const struct resolver *resolver, uint64_t claim)
{
    return resolver->claims && *find_claim(resolver, claim) != 0;
}

static void add_claim(struct resolver *resolver, uint64_t claim)
{
    const size_t capacity = resolver->claim_capacity;
    if (resolver->claim_count == capacity / 4 * 3) {
        uint64_t *old = resolver->claims;
        resolver->claim_capacity = MAX(2 * capacity, 64);
        resolver->claims = xcalloc(resolver->claim_capacity, sizeof *old);
        for (size_t i = 0; i < capacity; i++)
            *find_claim(resolver, old[i]) = old[i];
        free(old);
    }
    resolver->claim_count += !has_claim(resolver, claim);
    *find_claim(resolver, claim) = claim;
}

static uint64_t claim_of(uint64_t seed, const char *name)
{
    char *tidy = xstrdup(name);
    path_tidy(tidy);
    const uint64_t claim = hash_text(seed, tidy);
    free(tidy);
    return claim;
}

static void claim_exact(struct resolver *resolver, const char *name, struct error *refusal)
{
    if (resolver->has_respelled && has_claim(resolver, claim_of(CLAIM_RESPELLED, name)))
        refusal->reason = "this file has already answered for another entry, whose own is missing";
    else if (resolver->exact_count++ < MOST_CLAIMS)
        add_claim(resolver, claim_of(CLAIM_EXACT, name));
}

/* Claims the file `name` for the entry `listed`, and returns whether it was free to answer. */
static bool claim_respelled(struct resolver *resolver, const char *name, const char *listed,
                            struct error *refusal)
{
    const uint64_t by_any = claim_of(CLAIM_RESPELLED, name);
    const uint64_t by_this = hash_text(by_any, listed);
    if (has_claim(resolver, claim_of(CLAIM_EXACT, name)) ||
        (has_claim(resolver, by_any) && !has_claim(resolver, by_this)))
        return false;
    if (resolver->exact_count > MOST_CLAIMS) {
        refusal->reason = "the name is misspelt, and too many came before it to tell whether the "
                          "file that it may mean is listed too";
        return false;
    }
    add_claim(resolver, by_any);
    add_claim(resolver, by_this);
    resolver->has_respelled = true;
    return true;
}

/* ---- Respelling. The ways are bits, and are tried in every combination. */

enum { CUT_BLANKS = 1, TURN_SLASHES = 2, DROP_MARKER = 4 };

static unsigned ways_to_respell(const char *listed, enum spelling spelling)
{
    if (spelling == SPELLING_EXACT)
        return 0;
    return (text_trimmed_length(listed) < strlen(listed) ? CUT_BLANKS : 0U) |
           (strchr(listed, '\\') ? TURN_SLASHES : 0U) |
           (spelling == SPELLING_MAYBE_MARKED ? DROP_MARKER : 0U);
}

static char *respell(const char *listed, unsigned ways)
{
    char *name = xstrdup(listed + (ways & DROP_MARKER ? 1 : 0));
    if (ways & CUT_BLANKS)
        name[text_trimmed_length(name)] = '\0';
    for (char *slash = name; (ways & TURN_SLASHES) && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

/* Looks for another spelling that means a file, and leaves it in the resolver. */
static bool find_spelling(struct resolver *resolver, const char *listed, unsigned choices,
                          struct error *refusal)
{
    for (unsigned ways = 1; ways <= choices; ways++) {
        if (ways & ~choices)
            continue;
        free(resolver->spelling);
        resolver->spelling = respell(listed, ways);
        if (!is_absent(resolver, resolver->spelling, refusal))
            return !error_is_set(*refusal);
    }
    return false;
}

struct resolution resolve(struct resolver *resolver, const char *listed, enum spelling spelling)
{
    struct resolution found = {0};
    const char *key = resolver->drops_buckets ? name_without_bucket(listed) : listed;
    if (key != listed && resolver_lacks(resolver, listed, &found.refusal))
        listed = key;
    found.name = place(resolver, listed, &found.refusal);

    const unsigned choices = resolver->finds_spellings ? ways_to_respell(listed, spelling) : 0;
    struct error error = {0};
    if (choices == 0 || !is_absent(resolver, listed, &error)) {
        if (resolver->respells)
            claim_exact(resolver, found.name, &error);
    } else if (find_spelling(resolver, listed, choices, &error)) {
        const char *name = place(resolver, resolver->spelling, &error);
        if (!resolver->respells)
            error = (struct error){"--strict takes the name as it is spelt", ENOENT};
        else if (claim_respelled(resolver, name, listed, &error))
            return (struct resolution){name, .is_respelled = true};
    }
    found.refusal = error_is_set(found.refusal) ? found.refusal : error;
    return found;
}

void resolver_free(struct resolver *resolver)
{
    free(resolver->claims);
    free(resolver->spelling);
}
