/* Finds the file that a listed name means. */
#include "names/resolve.h"

#include "base/unicode.h"
#include "names/respell.h"

#include <errno.h>
#include <stdlib.h>

struct resolver resolver_for(struct finder *finder, bool is_strict)
{
    return (struct resolver){finder, is_strict, .list = 1};
}

void resolver_begin_list(struct resolver *resolver)
{
    free(resolver->stripped);
    resolver->stripped = NULL;
    resolver->list++;
}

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

/* The part of a listed name that is to be opened, as it is spelt. */
static struct resolution place(const struct resolver *resolver, const char *listed)
{
    struct resolution found = {.name = listed};
    if (resolver->strip_components > 0) {
        found.name += strspn(listed, "/");
        for (uint64_t i = 0; i < resolver->strip_components && *found.name; i++)
            found.name = next_component(found.name);
        if (*found.name == '\0')
            return (struct resolution){listed,
                                       .refusal.reason = "--strip-components leaves no name"};
    }
    if (resolver->is_confined && leaves_directory(found.name))
        found.refusal.reason = "the name leads out of the --directory; drop its leading part with "
                               "--strip-components";
    return found;
}

bool resolver_lacks(const struct resolver *resolver, const char *name, struct error *error)
{
    return resolver->finder->lacks(resolver->finder, name, error);
}

/* Drops a prefix such as `gs://bucket/`, unless a file really has that whole name. */
static const char *without_bucket(const struct resolver *resolver, const char *listed)
{
    const char *key = resolver->drops_buckets ? name_without_bucket(listed) : listed;
    return key != listed && resolver_lacks(resolver, listed, &(struct error){0}) ? key : listed;
}

/*
 * Whether --strip-components drops the same prefix from this key as from the first. Asked for the
 * prefix v1, S3 lists v10/ too, and v10/a must not come to stand for a missing v1/a.
 */
static bool has_usual_prefix(struct resolver *resolver, const char *key, const char *rest)
{
    const size_t length = (size_t)(rest - key);
    if (!resolver->stripped)
        resolver->stripped = require_memory(strndup(key, length));
    return strlen(resolver->stripped) == length && text_starts_with(key, resolver->stripped);
}

/* ---- Respelling */

/* Looks for one spelling, in any Unicode form. */
static struct resolution find_file(struct resolver *resolver, const char *spelling, bool is_key)
{
    const struct resolution placed = place(resolver, spelling);
    if (placed.refusal.reason)
        return (struct resolution){spelling, .is_absent = true};
    return resolver->finder->find(resolver->finder, placed.name, is_key);
}

static bool is_settled(struct resolution found)
{
    return !found.is_absent || error_is_set(found.refusal);
}

static struct resolution find_spelling(struct resolver *resolver, const struct listed *entry,
                                       struct resolution as_listed)
{
    const respelling choices = respell_choices(entry);
    /* With no other spelling to try, a look-up would only repeat the open that is to come. */
    if (choices == 0 && text_is_ascii(entry->name) && resolver->finder->is_file_system)
        return as_listed;
    struct resolution found = find_file(resolver, entry->name, entry->is_key);
    for (respelling ways = 1; ways <= choices && !is_settled(found); ways++) {
        if (ways & ~choices)
            continue;
        free(resolver->spelling);
        resolver->spelling = respell(entry->name, ways);
        found = find_file(resolver, resolver->spelling, entry->is_key);
        found.is_only_decoded =
            !found.is_respelled && ways == DECODE && entry->spelling == SPELLING_BAGIT;
        found.is_respelled = true;
    }
    if (!found.is_absent && !error_is_set(found.refusal))
        return found;
    as_listed.is_absent = found.is_absent;
    as_listed.refusal = as_listed.refusal.reason ? as_listed.refusal : found.refusal;
    return as_listed;
}

struct resolution resolver_find(struct resolver *resolver, const struct listed *entry)
{
    const struct listed keyed = {without_bucket(resolver, entry->name), .spelling = entry->spelling,
                                 .is_key = entry->is_key};
    struct resolution found = place(resolver, keyed.name);
    if (entry->is_key && found.name != keyed.name &&
        !has_usual_prefix(resolver, keyed.name, found.name))
        return (struct resolution){keyed.name, .refusal.reason =
                                                   "--strip-components would drop another "
                                                   "prefix from it than from the first key; end "
                                                   "the prefix that you list with a slash"};
    found = find_spelling(resolver, &keyed, found);
    /* `a//b` is another object than `a/b`, though a file system takes it for the same file. */
    if (entry->is_key && resolver->finder->is_file_system && !path_is_plain(found.name) &&
        !error_is_set(found.refusal))
        found.is_respelled = !resolver_lacks(resolver, found.name, &found.refusal);
    return found;
}

char *resolver_respell(struct resolver *resolver, const struct listed *entry)
{
    const struct resolution found = resolver_find(resolver, entry);
    if (found.is_respelled)
        return xstrdup(found.name);
    return found.is_absent ? respell_fully(entry) : NULL;
}

bool resolver_has_file(struct resolver *resolver, const struct listed *entry, struct file_id list)
{
    const char *name = resolver_find(resolver, entry).name;
    return resolver->finder->may_be_file(resolver->finder, name, &entry->object, list);
}

/* ---- One file never answers for two names */

static struct resolution refuse(const struct resolver *resolver, const struct listed *entry,
                                struct error refusal)
{
    return (struct resolution){place(resolver, without_bucket(resolver, entry->name)).name,
                               .refusal = refusal};
}

static struct claim claim_of(const struct resolver *resolver, const struct listed *entry,
                             struct resolution found)
{
    enum { MOST_LISTS = (1 << 30) - 1 };
    const uint32_t misspelling = found.is_respelled ? claim_misspelling(entry->name) : 0;
    const bool verifies = !entry->why_unverifiable && !entry->is_size_only;
    return (struct claim){misspelling, resolver->list & MOST_LISTS, verifies && !entry->is_link,
                          verifies && entry->is_link};
}

struct resolution resolver_claim(struct resolver *resolver, const struct listed *entry,
                                 struct resolution found)
{
    if (found.is_absent || error_is_set(found.refusal))
        return found;
    if (found.is_respelled && !found.is_only_decoded && resolver->is_strict)
        return refuse(resolver, entry,
                      (struct error){"--strict takes the name as it is spelt", ENOENT});
    const struct claim claim = claim_of(resolver, entry, found);
    const enum claim_result result =
        resolver->finder->claim(resolver->finder, found.name, entry->is_key, claim);
    if (result == CLAIM_GRANTED)
        return found;
    if (result == CLAIM_PAST_LIMIT)
        return refuse(resolver, entry,
                      (struct error){.reason =
                                         "the name is misspelt, and too many came before it to "
                                         "tell whether the file that it may mean is listed too"});
    return refuse(resolver, entry,
                  found.is_respelled
                      ? (struct error){.number = ENOENT}
                      : (struct error){.reason = "this file has already answered for "
                                                 "another entry, whose own is missing"});
}

bool resolver_is_claimed(struct resolver *resolver, const struct listed *entry)
{
    const struct resolution found = resolver_find(resolver, entry);
    return !error_is_set(found.refusal) &&
           claim_covers(resolver->finder->claims_on(resolver->finder, found.name),
                        claim_of(resolver, entry, found));
}

void resolver_free(struct resolver *resolver)
{
    free(resolver->spelling);
    free(resolver->stripped);
}
