/* From a listed name to the file to open: --strip-components, -C, and respelling. */
#ifndef NAMES_RESOLVE_H
#define NAMES_RESOLVE_H

#include "names/finder.h"

struct resolver {
    struct finder *finder;
    bool is_strict; /* a name that only another spelling finds is an error */
    /* These are only for the entries of a check: */
    uint64_t strip_components;
    bool is_confined; /* names must stay inside the base */
    bool drops_buckets;

    unsigned list;  /* the number of the one that is being read */
    char *spelling; /* the latest that was tried */
    char *stripped; /* from the first key of a bucket's listing, or null */
};

struct resolver resolver_for(struct finder *finder, bool is_strict);

void resolver_begin_list(struct resolver *resolver);

/* Finds the file that an entry means. */
struct resolution resolver_find(struct resolver *resolver, const struct listed *entry);

/* Returns a new string: the other name that the policy (respell.h) gives an entry; or null. */
char *resolver_respell(struct resolver *resolver, const struct listed *entry);

/* Lets the file that was found answer for the entry, unless it has answered for another name. */
struct resolution resolver_claim(struct resolver *resolver, const struct listed *entry,
                                 struct resolution found);

static inline struct resolution resolve(struct resolver *resolver, const struct listed *entry)
{
    return resolver_claim(resolver, entry, resolver_find(resolver, entry));
}

/* Whether an entry of this list, with this name, has claimed the file that the name means. */
bool resolver_is_claimed(struct resolver *resolver, const struct listed *entry);

/*
 * Whether an entry may mean a file. That tells a damaged line from prose, so neither a directory
 * nor the list itself counts: a title may well name one of those.
 */
bool resolver_has_file(struct resolver *resolver, const struct listed *entry, struct file_id list);

/* Whether a resolved name surely means no file. If the look-up fails, `error` says why. */
bool resolver_lacks(const struct resolver *resolver, const char *name, struct error *error);

void resolver_free(struct resolver *resolver);

#endif
