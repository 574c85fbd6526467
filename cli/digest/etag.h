/*
 * The ETag of an upload in parts: the MD5 of the parts' MD5s. A part can't be split, but several
 * can be hashed at once, each as one piece. One read of a file gives the ETag for one layout.
 */
#ifndef DIGEST_ETAG_H
#define DIGEST_ETAG_H

#include "digest/digest.h"
#include "digest/parts.h"

/* Zero it once. */
struct etag {
    const struct algorithm *algorithm;
    const struct part_plan *plan;
    size_t layout;
    uint8_t *digests; /* of the parts, end to end */
    size_t capacity;
    size_t count;      /* of the parts that have begun */
    uint64_t part_end; /* of the latest */
    void *open_state;  /* the latest's, if the file may go on into it */
};

void etag_begin(struct etag *etag, const struct algorithm *algorithm, const struct part_plan *plan,
                size_t layout);

/* Makes a piece the whole of the next part, as far as `file_size`. Fails without memory. */
bool etag_claim(struct etag *etag, struct piece *piece, uint64_t file_size);

/* Takes back a piece, to whose state its bytes have been added. */
void etag_merge(struct etag *etag, const struct piece *piece, uint64_t file_size);

/* Takes the next bytes in order, once no piece is out. Fails without memory. */
bool etag_add(struct etag *etag, uint64_t offset, const uint8_t *data, size_t size);

/* Fails without memory. */
bool etag_finish(struct etag *etag, struct digest *digest);

void etag_free(struct etag *etag);

#endif
