/*
 * Which entry each file has answered for. That keeps one file from answering for two names, and
 * shows whether a list verifies a file that another of its lines only names.
 *
 * Every check pays for this, though few lists need it, and a key (names.h) takes system calls. So
 * until a claim has to be looked up, exact names are only noted, and there is a limit on how many.
 */
#ifndef NAMES_CLAIMS_H
#define NAMES_CLAIMS_H

#include "names/names.h"

/* An entry's hold on a file. */
struct claim {
    /* 0 if the entry has the file's exact name, and otherwise claim_misspelling() of its own. */
    uint32_t misspelling;
    unsigned list : 30; /* counted from 1, so a zeroed claim is none */
    bool as_file : 1;   /* Neither of these is set for an entry that verifies nothing. */
    bool as_link : 1;
};

uint32_t claim_misspelling(const char *listed);

/* Adds a claim to those on a file. Fails if those were made under another name. */
bool claim_merge(struct claim *held, struct claim claim);

/* Whether `held` has all that `claim` wants, from the same list. */
bool claim_covers(struct claim held, struct claim claim);

/* Set up `names`, and zero the rest. */
struct claims {
    struct names names;
    bool is_incomplete; /* some exact name was past the limit */
    size_t exact_count;

    struct note *notes;
    size_t note_capacity;
    struct note_run *runs;
    size_t run_count;
    size_t run_capacity;
    size_t directory_bytes;

    bool has_keys;
    struct table files;
    struct arena arena;
};

enum claim_result {
    CLAIM_GRANTED,
    CLAIM_TAKEN,      /* the file has answered for another name */
    CLAIM_PAST_LIMIT, /* too many names came before this misspelt one to tell */
};

enum claim_result claims_add(struct claims *claims, const char *name, struct claim claim,
                             bool has_no_limit);

/* The claims on a file so far. */
struct claim claims_on(struct claims *claims, const char *name);

void claims_free(struct claims *claims);

#endif
