/* The part sizes to try for an S3 composite, and where they cut a file. */
#ifndef DIGEST_PARTS_H
#define DIGEST_PARTS_H

#include <stddef.h>
#include <stdint.h>

/* Whole MiB, powers of two, and two single sizes. */
enum { PARTS_MIB_SIZES = 64, PARTS_MAX_SIZES = PARTS_MIB_SIZES + 33 + 2 };

/* With no sizes, it cuts nowhere. */
struct part_plan {
    size_t count;
    uint32_t most_parts; /* that any size is followed for */
    uint64_t sizes[PARTS_MAX_SIZES];
};

/* An empty file is one empty part. */
uint64_t parts_count(uint64_t file_size, uint64_t part_size);

void parts_plan_one(struct part_plan *plan, uint64_t part_size);

/* The sizes that uploaders choose, and that cut this file into this many parts, likeliest first. */
void parts_plan_search(struct part_plan *plan, uint64_t file_size, uint32_t parts);

/* The first cut after `offset`, or UINT64_MAX. */
uint64_t parts_next_cut(const struct part_plan *plan, uint64_t offset);

#endif
