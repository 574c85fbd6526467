/*
 * The one type that flows from a source, through the engine, to a reporter, and the two interfaces
 * that it crosses. Errors and notes travel as jobs too, so everything comes out in order.
 */
#ifndef JOB_H
#define JOB_H

#include "digest/comparison.h"
#include "digest/digest.h"

enum job_kind {
    JOB_INPUT,          /* a file to hash */
    JOB_UNVERIFIABLE,   /* a manifest's entry that can't be checked */
    JOB_ERROR,          /* a directory or a list that can't be read */
    JOB_NOTE,           /* a remark that fails nothing */
    JOB_MALFORMED_LINE, /* in a manifest */
    JOB_MANIFEST_END,   /* with trouble if it is damaged */
    JOB_UNLISTED,       /* a file that --audit found */
    JOB_SKIPPED,        /* an input that turned out to be the run's own output */
};

/* Printed as "reason: strerror(error)", or whichever is set. */
struct trouble {
    const char *reason; /* static text */
    int error;
};

static inline bool trouble_is_set(struct trouble trouble)
{
    return trouble.reason || trouble.error != 0;
}

struct job {
    enum job_kind kind;
    const char *name;
    char *name_storage;
    size_t line; /* of the manifest or list that a message is about, or 0 */
    struct trouble trouble;
    const char *hint; /* static text: the kind of list that a malformed line looks like */

    /* How much there is to hash, or 0 while unknown. Atomic, as the progress display watches it. */
    _Atomic uint64_t planned_bytes;

    /* From the source */
    struct digest expected; /* when summing, only its algorithm */
    bool is_standard_input;
    bool is_known_regular; /* so opening it can't block */
    bool is_walked;        /* found in a directory, not named */
    bool is_untagged;      /* only the width of its hex value told the algorithm */
    bool is_respelled;     /* the listed name did not exist, and this one does */
    bool is_foreign;       /* a malformed line that is surely another algorithm's entry */
    bool is_barrier;       /* the source must rest until this has been reported */

    /* From the engine */
    bool is_missing;
    bool has_changed;   /* while it was read */
    bool ends_the_run;  /* --tee could not write */
    uint64_t file_size; /* for --range */
    uint64_t bytes;     /* that were hashed */
    struct digest computed;
    struct comparison *comparison;
};

/*
 * Gives a job its kind and a copy of `name`. Without memory, it borrows the name and becomes a
 * barrier instead, so `name` must last until the source is next called.
 */
void job_start(struct job *job, enum job_kind kind, const char *name);
void job_start_error(struct job *job, const char *name, struct trouble trouble);

/* Frees what a job owns, and zeroes it. */
void job_clear(struct job *job);

enum pull { PULL_READY, PULL_WOULD_WAIT, PULL_END };

/*
 * Sources and reporters are single-threaded: the engine never has two threads in one.
 *
 * next() fills a zeroed job. It may block only if it `may_wait`, which it is told when every
 * earlier job has been reported.
 */
struct source {
    enum pull (*next)(void *context, bool may_wait, struct job *job);
    void *context;
};

struct progress {
    uint64_t done;
    uint64_t total; /* 0 while unknown */
};

struct reporter {
    void (*report)(void *context, const struct job *job);
    /* Follows each run of reports. Returning false stops the engine. */
    bool (*flush)(void *context);
    /* Called several times a second while an input is read. May be null. */
    void (*show_progress)(void *context, struct progress progress);
    void *context;
};

#endif
