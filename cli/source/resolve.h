/* From a listed name to the file to open: --strip-components, -C, and respelling. */
#ifndef SOURCE_RESOLVE_H
#define SOURCE_RESOLVE_H

#include "base/hash_set.h"
#include "source/job.h"

struct resolver {
    int base; /* the directory that names start from */
    uint64_t strip_components;
    bool is_confined; /* names must stay inside the base */
    bool drops_buckets;
    bool respells; /* if not, and `finds_spellings`, a misspelt name is an error */
    bool finds_spellings;
    struct hash_set claims; /* which files have answered, and to what spelling */
    size_t exact_claims;
    bool has_respelled;
    int forgot; /* why some exact claims were not kept, as an errno value */
    char *spelling;
    size_t capacity;
};

void resolver_init_for_entries(struct resolver *resolver, const struct settings *settings);
void resolver_init_for_operands(struct resolver *resolver, const struct settings *settings);

/*
 * Returns the name to open, which lasts as long as `listed` or until the next call. Of the request,
 * it reads `spelling`, and may set `is_respelled` and `refusal`.
 */
const char *resolve(struct resolver *resolver, const char *listed, struct request *request);

/* Whether a name from resolve() surely means no file. If the look-up fails, `error` says why. */
bool resolver_lacks(const struct resolver *resolver, const char *name, struct error *error);

void resolver_free(struct resolver *resolver);

#endif
