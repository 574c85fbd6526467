/*
 * Which name each file has answered for, so that none answers for two.
 *
 * Every check pays for this, though few lists need it, and a key (names.h) takes system calls. So
 * until a name is respelt, the exact ones are only noted, and there is a limit on how many.
 */
#ifndef SOURCE_CLAIMS_H
#define SOURCE_CLAIMS_H

#include "source/names.h"

/* Who has claimed a file. Any other number stands for a misspelt name. */
typedef uint32_t claimant;
enum { CLAIMANT_NONE, CLAIMANT_EXACT };

/* Set up `names`, and zero the rest. */
struct claims {
    struct names names;
    bool has_no_limit;
    bool is_incomplete; /* some exact name was past the limit */
    size_t exact_count;

    uint64_t *noted; /* the hash of each base name */
    size_t noted_capacity;
    struct noted_directory *directories;
    size_t directory_count;
    size_t directory_capacity;
    size_t directory_bytes;

    bool has_keys;
    struct table files;
    struct arena arena;
};

/* Returns the file's claimant, to read and to set. An exact name may get null: it has the file. */
claimant *claims_find(struct claims *claims, const char *name, bool is_exact);

void claims_free(struct claims *claims);

#endif
