/*
 * Adds up the CRC of a file from pieces that arrive in any order, with holes left out.
 *
 * It keeps remainders: CRC registers that start at zero and are never inverted. They are linear, so
 * a piece adds its own remainder, shifted by the bytes that follow it, and zeros add nothing. The
 * file is kept in segments, cut wherever a part of any planned size ends, so that one read gives
 * the composite for every size.
 */
#ifndef DIGEST_LEDGER_H
#define DIGEST_LEDGER_H

#include "digest/digest.h"
#include "digest/parts.h"

struct segment {
    uint64_t cut;       /* where it ends */
    uint64_t reached;   /* the end of its furthest piece */
    uint32_t remainder; /* of its pieces, as of `reached` */
};

/* Zero it to start. Setting `count` to 0 empties it. */
struct ledger {
    struct part_plan plan;
    struct segment *segments;
    size_t count;
    size_t capacity;
};

uint32_t ledger_extend_remainder(castagnoli_kernel *kernel, uint32_t remainder, const void *data,
                                 size_t size);
uint32_t ledger_shift_remainder(uint32_t remainder, uint64_t bytes);

/*
 * Finds the segment for a piece that starts at `offset`, which must not pass the segment's cut.
 * Offsets must not go down from call to call. Fails without memory.
 */
bool ledger_segment_at(struct ledger *ledger, uint64_t offset, size_t *segment);
void ledger_add(struct ledger *ledger, size_t segment, uint64_t piece_end, uint32_t remainder);

/* Both of those, for bytes at hand. */
bool ledger_add_bytes(struct ledger *ledger, castagnoli_kernel *kernel, uint64_t offset,
                      const uint8_t *data, size_t size);

struct digest ledger_whole(const struct ledger *ledger, uint64_t file_size);

/* Fails if the file has more parts than the plan follows. `part_size` must be of the plan. */
bool ledger_composite(const struct ledger *ledger, uint64_t file_size, uint64_t part_size,
                      struct digest *digest);

void ledger_free(struct ledger *ledger);

#endif
