/*
 * Where the resolver (resolve.h) looks names up: in the file system (disk.h), or in a list that
 * stands in for it. Each kind has this as its first member.
 */
#ifndef NAMES_FINDER_H
#define NAMES_FINDER_H

#include "manifest/reader.h"
#include "names/claims.h"

/* What a listed name turned out to mean. */
struct resolution {
    const char *name;     /* it lasts as long as the listed one, or until the next look-up */
    struct error refusal; /* why it must not be opened */
    bool is_respelled;
    bool is_only_decoded; /* as its format says that it must be, which --strict allows */
    bool is_absent;       /* no spelling means a file; known only if there was a choice of them */
};

struct finder {
    /* Whether this very name surely means no file. If the look-up fails, `error` says why. */
    bool (*lacks)(struct finder *finder, const char *name, struct error *error);
    /* Looks for one spelling, in any Unicode form. `is_key` if it is an object's, in a bucket. */
    struct resolution (*find)(struct finder *finder, const char *name, bool is_key);
    /* Whether the name may mean a file that has the object's size, if any, and is not `list`. */
    bool (*may_be_file)(struct finder *finder, const char *name, const struct object *object,
                        struct file_id list);
    /* As claims_add(), for a name that was found, and as claims_on(). */
    enum claim_result (*claim)(struct finder *finder, const char *name, bool is_key,
                               struct claim claim);
    struct claim (*claims_on)(struct finder *finder, const char *name);

    bool is_file_system;   /* so its own names are never misspelt, and `a//b` is `a/b` */
    bool keeps_all_claims; /* however much memory that takes; the caller may set this */
};

#endif
