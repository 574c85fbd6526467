/* From a listed name to the file to open: --strip-components, -C, and respelling. */
#ifndef SOURCE_RESOLVE_H
#define SOURCE_RESOLVE_H

#include "source/against.h"

/* Set the first eight as they are wanted, and zero the rest. */
struct resolver {
    int base;                /* the directory that names start from */
    struct against *against; /* that stands in for it, or null */
    uint64_t strip_components;
    bool is_confined; /* names must stay inside the base */
    bool drops_buckets;
    bool finds_spellings;
    bool finds_forms; /* of Unicode, among those */
    bool respells;    /* if not, a name that is found by another spelling is an error */

    /* A hash set of which files have answered for an entry, and to what spelling */
    uint64_t *claims;
    size_t claim_capacity;
    size_t claim_count;
    size_t exact_count; /* of the entries that needed no respelling */
    bool has_respelled;
    char *spelling;
    char *form;
};

struct resolution {
    const char *name;     /* it lasts as long as the listed one, or until the next call */
    struct error refusal; /* why it must not be opened */
    bool is_respelled;
};

struct resolution resolve(struct resolver *resolver, const char *listed, enum spelling spelling);

/* Whether a resolved name surely means no file. If the look-up fails, `error` says why. */
bool resolver_lacks(const struct resolver *resolver, const char *name, struct error *error);

/* Returns a new name, if a resolved one means no file but does in other normal forms; or null. */
char *resolver_find_form(const struct resolver *resolver, const char *name);

/* Returns a new name, respelt in every way that suits it; or null, if none does. */
char *respell_fully(const char *listed, enum spelling spelling);

void resolver_free(struct resolver *resolver);

#endif
