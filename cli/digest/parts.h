/* The ways in which an upload may have been cut into parts. */
#ifndef DIGEST_PARTS_H
#define DIGEST_PARTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whole MiB, powers of two, and some single sizes. */
enum { PARTS_MIB_SIZES = 64, PARTS_MAX_SIZES = PARTS_MIB_SIZES + 33 + 32 };

/* The size of a part that nothing ends. */
#define PART_ENDLESS UINT64_MAX

/* Bytes of a file that one thread hashes. */
struct piece {
    uint64_t start;
    uint64_t end;
    size_t index;       /* of its segment, or its part */
    uint64_t remainder; /* of a CRC */
    void *state;        /* of another hash */
};

/* A list of layouts: each is a part size, or else the one is `ends`. With none, it cuts nowhere. */
struct part_plan {
    size_t count;
    uint32_t most_parts;  /* the last of them runs on to the end of the file */
    const uint64_t *ends; /* of uneven parts, or null */
    uint64_t sizes[PARTS_MAX_SIZES];
};

/* An empty file is one empty part. */
uint64_t parts_count(uint64_t file_size, uint64_t part_size);

void parts_plan_one(struct part_plan *plan, uint64_t part_size);
void parts_plan_uneven(struct part_plan *plan, const uint64_t *ends, uint32_t parts);

/* The sizes that uploaders choose, and that cut this file into this many parts, likeliest first. */
void parts_plan_search(struct part_plan *plan, uint64_t file_size, uint32_t parts);

/* Moves a size to the front. One that is not there yet is added only if `may_add`. */
void parts_plan_prefer(struct part_plan *plan, uint64_t part_size, bool may_add);

/* How many parts one of the plan's layouts cuts a file into. It may be more than `most_parts`. */
uint64_t parts_count_in(const struct part_plan *plan, size_t layout, uint64_t file_size);

/* Where one layout, or any, next cuts after `offset`; or PART_ENDLESS. */
uint64_t parts_end(const struct part_plan *plan, size_t layout, uint64_t offset);
uint64_t parts_next_cut(const struct part_plan *plan, uint64_t offset);

#endif
