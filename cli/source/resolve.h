/* From a listed name to the file to open: --strip-components, -C, and respelling. */
#ifndef SOURCE_RESOLVE_H
#define SOURCE_RESOLVE_H

#include "names/forms.h"
#include "source/against.h"

struct resolver {
    int base;       /* the directory that names start from */
    bool is_strict; /* a name that only another spelling finds is an error */
    /* These are only for the entries of a check: */
    struct against *against; /* that stands in for the files, or null */
    uint64_t strip_components;
    bool is_confined; /* names must stay inside the base */
    bool drops_buckets;

    unsigned list; /* the number of the one that is being read */
    struct claims claims;
    struct forms forms;
    char *spelling;
    char *stripped; /* from the first key of a bucket's listing, or null */
};

/* `base_path` is null for the current directory. */
struct resolver resolver_for(int base, const char *base_path, bool is_strict);

void resolver_begin_list(struct resolver *resolver);

struct resolution {
    const char *name;     /* it lasts as long as the listed one, or until the next call */
    struct error refusal; /* why it must not be opened */
    bool is_respelled;
    bool is_only_decoded; /* as its format says that it must be, which --strict allows */
    bool is_absent;       /* no spelling means a file; known only if there was a choice of them */
};

/* Finds the file that an entry means. */
struct resolution resolver_find(struct resolver *resolver, const struct listed *entry);

/* Lets that file answer for the entry, unless it has answered for another name. */
struct resolution resolver_claim(struct resolver *resolver, const struct listed *entry,
                                 struct resolution found);

static inline struct resolution resolve(struct resolver *resolver, const struct listed *entry)
{
    return resolver_claim(resolver, entry, resolver_find(resolver, entry));
}

/* Whether an entry of this list, with this name, has claimed the file that the name means. */
bool resolver_is_claimed(struct resolver *resolver, const struct listed *entry);

/* Whether an entry may mean a file, other than its list. A title may well name a directory. */
bool resolver_has_file(struct resolver *resolver, const struct listed *entry, struct file_id list);

/* Whether a resolved name surely means no file. If the look-up fails, `error` says why. */
bool resolver_lacks(const struct resolver *resolver, const char *name, struct error *error);

void resolver_free(struct resolver *resolver);

#endif
