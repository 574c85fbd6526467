/* The CRC of a file, and of its parts, from the remainders of its pieces. */
#include "digest/crc_parts.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>

static uint64_t shift(const struct crc_parts *parts, uint64_t remainder, uint64_t bytes)
{
    return castagnoli_crc_combine(parts->crc, remainder, 0, bytes);
}

bool crc_parts_claim(struct crc_parts *parts, struct piece *piece)
{
    if (parts->count == 0 || piece->start >= parts->segments[parts->count - 1].cut) {
        struct segment *segments =
            array_reserve(parts->segments, &parts->capacity, parts->count + 1, sizeof *segments);
        if (!segments)
            return false;
        parts->segments = segments;
        segments[parts->count++] = (struct segment){
            .cut = parts_next_cut(parts->plan, piece->start), .reached = piece->start};
    }
    piece->index = parts->count - 1;
    piece->end = MIN(piece->end, parts->segments[piece->index].cut);
    return true;
}

void crc_parts_extend(const struct crc_parts *parts, struct piece *piece, const void *data,
                      size_t size)
{
    const uint64_t ones = UINT64_MAX >> (64 - 8 * parts->algorithm->size);
    piece->remainder =
        castagnoli_crc_update(parts->crc, piece->remainder ^ ones, data, size) ^ ones;
}

void crc_parts_extend_zeros(const struct crc_parts *parts, struct piece *piece, uint64_t count)
{
    piece->remainder = shift(parts, piece->remainder, count);
}

void crc_parts_merge(struct crc_parts *parts, const struct piece *piece)
{
    struct segment *sum = &parts->segments[piece->index];
    const uint64_t reached = MAX(sum->reached, piece->end);
    sum->remainder = shift(parts, sum->remainder, reached - sum->reached) ^
                     shift(parts, piece->remainder, reached - piece->end);
    sum->reached = reached;
}

bool crc_parts_add(struct crc_parts *parts, uint64_t offset, const uint8_t *data, size_t size)
{
    for (uint64_t start = offset; start < offset + size;) {
        struct piece piece = {.start = start, .end = offset + size};
        if (!crc_parts_claim(parts, &piece))
            return false;
        crc_parts_extend(parts, &piece, data + (start - offset), (size_t)(piece.end - start));
        crc_parts_merge(parts, &piece);
        start = piece.end;
    }
    return true;
}

/* The CRC of the `size` bytes that end at `end`. Moves `next` past the segments that lie there. */
static struct digest take_crc(const struct crc_parts *parts, size_t *next, uint64_t end,
                              uint64_t size, bool is_last)
{
    uint64_t crc = castagnoli_crc_zeros(parts->crc, 0, size);
    for (; *next < parts->count && (is_last || parts->segments[*next].cut <= end); ++*next) {
        const struct segment *segment = &parts->segments[*next];
        crc ^= shift(parts, segment->remainder, end - segment->reached);
    }
    return digest_of_crc(parts->algorithm, crc);
}

struct digest crc_parts_whole(const struct crc_parts *parts, uint64_t file_size)
{
    size_t next = 0;
    return take_crc(parts, &next, file_size, file_size, true);
}

/* S3's composite is the CRC of the parts' big-endian CRCs, laid end to end. */
bool crc_parts_composite(const struct crc_parts *parts, uint64_t file_size, size_t layout,
                         struct digest *digest)
{
    const uint64_t count = parts_count_in(parts->plan, layout, file_size);
    if (count > parts->plan->most_parts)
        return false;

    uint64_t composite = 0;
    size_t next = 0;
    for (uint64_t i = 0, start = 0, end; i < count; i++, start = end) {
        end = MIN(parts_end(parts->plan, layout, start), file_size);
        const struct digest part = take_crc(parts, &next, end, end - start, i + 1 == count);
        composite =
            castagnoli_crc_update(parts->crc, composite, part.bytes, parts->algorithm->size);
    }
    *digest = digest_of_crc(parts->algorithm, composite);
    digest->parts = (uint32_t)count;
    return true;
}

void crc_parts_free(struct crc_parts *parts)
{
    free(parts->segments);
}
