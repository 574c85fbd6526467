/* What the clients' JSON means: an object's record, and a page of them. */
#ifndef MANIFEST_JSON_RECORD_H
#define MANIFEST_JSON_RECORD_H

#include "manifest/formats.h"
#include "manifest/json_value.h"

/* The string that names the object, or null. */
json_t *record_name(json_t *record);

/* Whether it has a checksum where a bucket's client puts one, and no other JSON is likely to. */
bool record_is_known(json_t *record);

bool record_reports_error(json_t *record);

enum record_kind {
    RECORD_OBJECT,
    RECORD_RETIRED,   /* an old version, or a deleted object */
    RECORD_UNDECIDED, /* a version in s5cmd's listing, which doesn't say which is live */
    RECORD_PREFIX,    /* a bucket's directory, which exists only if something is under it */
    RECORD_DIRECTORY, /* rclone's, which may be empty */
};

/* `before` is the record that came before it, or null. */
enum record_kind record_kind(json_t *record, json_t *before);

/* Whether it is the total that `mc ls --summarize` ends with. If so, takes its count of records. */
bool record_is_total(json_t *record, uint64_t *count);

/* Gives the entry of an object's record, which has a name. */
void record_give(struct reader *reader, json_t *record);

/* What a member of a page is, going by its name. */
enum member {
    MEMBER_UNKNOWN,
    MEMBER_RECORDS,
    MEMBER_DELETIONS,
    MEMBER_NEXT_PAGE,
    MEMBER_EARLIER_PAGE,
    MEMBER_SUBFOLDERS,
    MEMBER_OTHER,
};
enum member page_member(const char *name);

/* Whether a page has a member of this kind that is true, or is not empty. */
bool page_has(json_t *page, enum member kind);

/* Whether an object that has only the members of a page is one, though it has no records. */
bool page_is_empty(json_t *page);

#endif
