#include "digest/ledger.h"

#include "base/array.h"
#include "base/macros.h"
#include "digest/crc.h"

#include <stdlib.h>

uint32_t ledger_extend_remainder(castagnoli_kernel *kernel, uint32_t remainder, const void *data,
                                 size_t size)
{
    return ~kernel(~remainder, data, size);
}

uint32_t ledger_shift_remainder(uint32_t remainder, uint64_t bytes)
{
    return castagnoli_combine(remainder, 0, bytes);
}

bool ledger_segment_at(struct ledger *ledger, uint64_t offset, size_t *segment)
{
    if (ledger->count == 0 || offset >= ledger->segments[ledger->count - 1].cut) {
        struct segment *segments =
            array_reserve(ledger->segments, &ledger->capacity, ledger->count + 1, sizeof *segments);
        if (!segments)
            return false;
        ledger->segments = segments;
        segments[ledger->count++] =
            (struct segment){.cut = parts_next_cut(&ledger->plan, offset), .reached = offset};
    }
    *segment = ledger->count - 1;
    return true;
}

void ledger_add(struct ledger *ledger, size_t segment, uint64_t piece_end, uint32_t remainder)
{
    struct segment *sum = &ledger->segments[segment];
    const uint64_t reached = MAX(sum->reached, piece_end);
    sum->remainder = ledger_shift_remainder(sum->remainder, reached - sum->reached) ^
                     ledger_shift_remainder(remainder, reached - piece_end);
    sum->reached = reached;
}

bool ledger_add_bytes(struct ledger *ledger, castagnoli_kernel *kernel, uint64_t offset,
                      const uint8_t *data, size_t size)
{
    while (size > 0) {
        size_t segment;
        if (!ledger_segment_at(ledger, offset, &segment))
            return false;
        const size_t piece = (size_t)MIN(size, ledger->segments[segment].cut - offset);
        offset += piece;
        ledger_add(ledger, segment, offset, ledger_extend_remainder(kernel, 0, data, piece));
        data += piece;
        size -= piece;
    }
    return true;
}

/* The CRC of the `size` bytes that end at `end`, using up the segments that lie there. */
static uint32_t take_crc(const struct ledger *ledger, size_t *next, uint64_t end, uint64_t size,
                         bool is_last)
{
    uint32_t crc = castagnoli_zeros(0, size);
    for (; *next < ledger->count && (is_last || ledger->segments[*next].cut <= end); ++*next) {
        const struct segment *segment = &ledger->segments[*next];
        crc ^= ledger_shift_remainder(segment->remainder, end - segment->reached);
    }
    return crc;
}

struct digest ledger_whole(const struct ledger *ledger, uint64_t file_size)
{
    size_t next = 0;
    return digest_of_crc(take_crc(ledger, &next, file_size, file_size, true), 0);
}

/* S3's composite is the CRC of the parts' big-endian CRCs, laid end to end. */
bool ledger_composite(const struct ledger *ledger, uint64_t file_size, uint64_t part_size,
                      struct digest *digest)
{
    const uint64_t parts = parts_count(file_size, part_size);
    if (parts > ledger->plan.most_parts)
        return false;

    uint32_t composite = 0;
    size_t next = 0;
    for (uint64_t part = 0; part < parts; part++) {
        const uint64_t start = part * part_size;
        const uint64_t size = MIN(part_size, file_size - start);
        uint8_t bytes[CRC_BYTES];
        crc_to_bytes(take_crc(ledger, &next, start + size, size, part + 1 == parts), bytes);
        composite = castagnoli_crc32c(composite, bytes, sizeof bytes);
    }
    *digest = digest_of_crc(composite, (uint32_t)parts);
    return true;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->segments);
}
