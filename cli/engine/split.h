/*
 * One file, hashed as ranges that any thread may take. They are handed out in ascending order, so
 * that a disk sees nearly sequential reads. Holes are not read.
 */
#ifndef ENGINE_SPLIT_H
#define ENGINE_SPLIT_H

#include "engine/worker.h"

/* Set the first three, and zero the rest. */
struct split {
    struct input *input;
    struct ledger *ledger;
    size_t range_size; /* one read: longer ranges are no faster, and scatter the reads */
    uint64_t next;     /* the start of the next range */
    uint64_t data_end; /* no need to look for holes before this */
    size_t ranges_out;
    int error;
    bool is_short; /* the file ended before its size, so the ledger is of no use */
};

struct range {
    uint64_t start;
    uint64_t end;
    size_t segment;
    uint64_t data_end;
    uint64_t hole_end; /* of a hole that runs on past this range */
    uint32_t remainder;
    int error;
    bool is_short;
};

/* These three need the scheduler's lock. The last returns how many bytes of hole it skipped. */
bool split_has_ranges(const struct split *split);
bool split_take(struct split *split, struct range *range);
uint64_t split_finish(struct split *split, const struct range *range);

void split_hash(struct input *input, struct range *range, struct worker *worker);

#endif
