/*
 * Adds up the CRC of a file from pieces that arrive in any order, with holes left out.
 *
 * It works with remainders: CRC registers that start at zero and are never inverted. These are
 * linear, so a piece adds its own remainder, shifted by the number of bytes that follow it, and
 * zeros add nothing. The file is kept as segments, cut wherever a part of any planned size ends, so
 * that one read gives S3's composite for every size.
 */
#ifndef DIGEST_CRC_PARTS_H
#define DIGEST_CRC_PARTS_H

#include "digest/parts.h"
#include "digest/value.h"

struct segment {
    uint64_t cut;       /* where it ends */
    uint64_t reached;   /* the end of its furthest piece */
    uint64_t remainder; /* of its pieces, as of `reached` */
};

/* Zero it once. For each file, set the first three, and set `count` to 0. */
struct crc_parts {
    const struct algorithm *algorithm;
    const struct castagnoli_crc *crc;
    const struct part_plan *plan;
    struct segment *segments;
    size_t count;
    size_t capacity;
};

/* Gives a piece its segment, and shortens it to fit. Pieces must be claimed in ascending order. */
void crc_parts_split(struct crc_parts *parts, struct piece *piece);

/* These two change only the piece, so threads can call them at once. */
void crc_parts_extend(const struct crc_parts *parts, struct piece *piece, const void *data,
                      size_t size);
void crc_parts_extend_zeros(const struct crc_parts *parts, struct piece *piece, uint64_t count);

void crc_parts_join(struct crc_parts *parts, const struct piece *piece);

/* Claims, extends and merges, for bytes at hand. */
void crc_parts_add(struct crc_parts *parts, uint64_t offset, const uint8_t *data, size_t size);

struct digest crc_parts_whole(const struct crc_parts *parts, uint64_t file_size);

/* The layout must be one of the plan's, and must not cut the file into more than its most parts. */
struct digest crc_parts_composite(const struct crc_parts *parts, uint64_t file_size,
                                  const struct part_layout *layout);

#endif
