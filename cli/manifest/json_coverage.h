/* Whether a JSON listing shows that it leaves something out: a page, or what a directory holds. */
#ifndef MANIFEST_JSON_COVERAGE_H
#define MANIFEST_JSON_COVERAGE_H

#include "manifest/json_record.h"

/* Set `reader`, and zero the rest. */
struct coverage {
    struct reader *reader;
    json_t *open_page;     /* the latest, if it says that more follow */
    char *prefix;          /* the latest record, if that is a bucket's directory */
    char *unlisted_prefix; /* the first that nothing came under */
    char *unopened;        /* the first of rclone's directories that is not empty here */
    uint64_t records;      /* since the latest total */
    bool is_recursive;     /* some name has a slash */
};

void coverage_add_record(struct coverage *coverage, const char *name, enum record_kind kind);

/* Takes what the listing says is the count of its records so far. */
void coverage_add_total(struct coverage *coverage, uint64_t count);

/* Adds a page, and takes ownership of it. */
void coverage_add_page(struct coverage *coverage, json_t *page);

/* Gives an error for what is still left out at the listing's end. */
void coverage_finish(struct coverage *coverage);

void coverage_free(struct coverage *coverage);

#endif
