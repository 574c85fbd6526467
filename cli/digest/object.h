/* What a listing, or --expect, says of a file. Zeroed, it says nothing. */
#ifndef DIGEST_OBJECT_H
#define DIGEST_OBJECT_H

#include "digest/digest.h"

struct object {
    struct digest digest; /* with no algorithm if there is no usable value */
    const char *why_none; /* or null, for the usual reason */
    uint64_t size;
    uint64_t part_size;  /* if its parts are even */
    uint64_t *part_ends; /* if they are not; allocated */
    uint32_t part_count;
    bool has_size;
    bool is_gzipped;
    bool is_noncurrent; /* an old version */
};

#define UNLISTED_FOLDER_TEXT                                                                       \
    "the listing leaves out what is in it; end the URL that you list with /**"

/* Whether it is only the empty object that stands for a folder. */
bool object_is_folder(const char *name, const struct object *object);

/* Skips `gs://bucket/` or `s3://bucket/`. */
const char *object_without_bucket(const char *name);

#endif
