/* Finds the file that a listed name means. */
#include "source/resolve.h"

#include "base/unicode.h"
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
    if (resolver->against)
        return !against_has(resolver->against, name);
    if (path_stat(resolver->base, name, &status, 0))
        return false;
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
        return true;
    *error = (struct error){.number = errno};
    return false;
}

/*
 * ---- Claims, so that one file never answers for two entries with different names
 *
 * Every check pays for these, though few lists need them. So a claim is only the hash of a tidied
 * name, which takes no system call, and there is a limit that fits in 8 MiB. A stand-in for the
 * files keeps the exact claims itself.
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

/* The table grows fourfold, since the old one adds to the peak: by 2 MiB, not 4, at the limit. */
static void add_claim(struct resolver *resolver, uint64_t claim)
{
    const size_t capacity = resolver->claim_capacity;
    if (resolver->claim_count == capacity / 4 * 3) {
        uint64_t *old = resolver->claims;
        resolver->claim_capacity = MAX(4 * capacity, 64);
        resolver->claims = xcalloc(resolver->claim_capacity, sizeof *old);
        for (size_t i = 0; i < capacity; i++)
            *find_claim(resolver, old[i]) = old[i];
        free(old);
    }
    uint64_t *slot = find_claim(resolver, claim);
    resolver->claim_count += *slot == 0;
    *slot = claim;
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
    else if (!resolver->against && resolver->exact_count++ < MOST_CLAIMS)
        add_claim(resolver, claim_of(CLAIM_EXACT, name));
}

/* Claims the file `name` for the entry `listed`, and returns whether it was free to answer. */
static bool claim_respelled(struct resolver *resolver, const char *name, const char *listed,
                            struct error *refusal)
{
    const uint64_t by_any = claim_of(CLAIM_RESPELLED, name);
    const uint64_t by_this = hash_text(by_any, listed);
    if ((resolver->against ? against_is_claimed(resolver->against, name)
                           : has_claim(resolver, claim_of(CLAIM_EXACT, name))) ||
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

enum {
    CUT_BLANKS = 1,
    TURN_SLASHES = 2,
    DROP_MARKER = 4,
    UNQUOTE = 8,
    DECODE = 16,
    CUT_INDENT = 32
};

/* BagIt's three escapes. Returns the byte that the text starts with one for, or 0. */
static char bagit_escape(const char *text)
{
    static const char *const escapes[][2] = {{"%25", "%"}, {"%0A", "\n"}, {"%0D", "\r"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (strncasecmp(text, escapes[i][0], strlen(escapes[i][0])) == 0)
            return escapes[i][1][0];
    }
    return '\0';
}

static unsigned ways_to_respell(const char *listed, enum spelling spelling)
{
    if (spelling == SPELLING_EXACT)
        return 0;
    const bool has_blanks = text_trimmed_length(listed) < strlen(listed);
    const bool is_quoted = listed[0] == '"' && text_ends_with(listed + 1, "\"");
    return (has_blanks ? CUT_BLANKS : 0U) | (strchr(listed, '\\') ? TURN_SLASHES : 0U) |
           (spelling == SPELLING_MAYBE_MARKED ? DROP_MARKER : 0U) |
           (spelling == SPELLING_MAYBE_QUOTED && is_quoted ? UNQUOTE : 0U) |
           (strchr(listed, '%') ? DECODE : 0U) | (text_is_blank(listed[0]) ? CUT_INDENT : 0U);
}

static char *respell(const char *listed, unsigned ways)
{
    listed += ways & (DROP_MARKER | UNQUOTE) ? 1 : 0;
    const char *end = listed + (ways & CUT_BLANKS ? text_trimmed_length(listed) : strlen(listed));
    end -= ways & UNQUOTE ? 1 : 0;
    listed += ways & CUT_INDENT ? text_leading_blanks(listed) : 0;
    char *name = xmalloc(strlen(listed) + 1);
    char *to = name;
    for (; listed < end; listed++, to++) {
        *to = *listed;
        if ((ways & TURN_SLASHES) && *listed == '\\')
            *to = '/';
        if ((ways & DECODE) && bagit_escape(listed)) {
            *to = bagit_escape(listed);
            listed += 2;
        }
    }
    *to = '\0';
    return name;
}

char *respell_fully(const char *listed, enum spelling spelling)
{
    const unsigned ways = ways_to_respell(listed, spelling);
    return ways != 0 ? respell(listed, ways) : NULL;
}

/* Each component may have a form of its own, as when macOS adds a file to a tree from Linux. */
char *resolver_find_form(const struct resolver *resolver, const char *name)
{
    char *found = xstrdup("");
    bool has_changed = false;
    for (const char *next; found && *name; name = next) {
        next = resolver->against ? name + strlen(name) : next_component(name);
        char *component = require_memory(strndup(name, (size_t)(next - name)));
        char *forms[] = {xstrdup(component), unicode_normalise(component, UNICODE_NFC),
                         unicode_normalise(component, UNICODE_NFD)};
        char *directory = found;
        found = NULL;
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            char *path = path_beside(directory, forms[i]);
            if (!found && !resolver_lacks(resolver, path, &(struct error){0})) {
                found = xstrdup(path);
                has_changed |= i > 0;
            }
            free(path);
            free(forms[i]);
        }
        free(directory);
        free(component);
    }
    if (!has_changed)
        free(found);
    return has_changed ? found : NULL;
}

static bool has_forms(const struct resolver *resolver, const char *name)
{
    return resolver->finds_forms && !text_is_ascii(name);
}

/* Returns the file's name, which lasts as `listed` does or until the next call; or null. */
static const char *find_file(struct resolver *resolver, const char *listed, struct error *error)
{
    struct error refusal = {0};
    const char *name = place(resolver, listed, &refusal);
    if (refusal.reason || !resolver_lacks(resolver, name, error))
        return refusal.reason ? NULL : name;
    free(resolver->form);
    resolver->form = has_forms(resolver, name) ? resolver_find_form(resolver, name) : NULL;
    return resolver->form;
}

/* Returns the name of the file that the first spelling to mean one means, or null. */
static const char *find_spelling(struct resolver *resolver, const char *listed, unsigned choices,
                                 struct error *error)
{
    const char *name = find_file(resolver, listed, error);
    for (unsigned ways = 1; ways <= choices && !name; ways++) {
        if (ways & ~choices)
            continue;
        free(resolver->spelling);
        resolver->spelling = respell(listed, ways);
        name = find_file(resolver, resolver->spelling, error);
    }
    return error_is_set(*error) ? NULL : name;
}

struct resolution resolve(struct resolver *resolver, const char *listed, enum spelling spelling)
{
    struct resolution found = {0};
    const char *key = resolver->drops_buckets ? name_without_bucket(listed) : listed;
    if (key != listed && resolver_lacks(resolver, listed, &found.refusal))
        listed = key;
    found.name = place(resolver, listed, &found.refusal);

    const unsigned choices = ways_to_respell(listed, spelling);
    struct error error = {0};
    const char *name = resolver->finds_spellings && (choices != 0 || has_forms(resolver, listed))
                           ? find_spelling(resolver, listed, choices, &error)
                           : found.name;
    if (name == found.name && resolver->respells)
        claim_exact(resolver, name, &error);
    else if (name && name != found.name && !resolver->respells)
        error = (struct error){"--strict takes the name as it is spelt", ENOENT};
    else if (name && name != found.name && claim_respelled(resolver, name, listed, &error))
        return (struct resolution){name, .is_respelled = true};
    found.refusal = error_is_set(found.refusal) ? found.refusal : error;
    return found;
}

void resolver_free(struct resolver *resolver)
{
    free(resolver->claims);
    free(resolver->spelling);
    free(resolver->form);
}
