/* The CRC of a file, and of its parts, from the remainders of its pieces. */
#include "digest/crc_parts.h"

#include "base/macros.h"
#include "base/memory.h"

static uint64_t shift(const struct crc_parts *parts, uint64_t remainder, uint64_t bytes)
{
    return castagnoli_crc_combine(parts->crc, remainder, 0, bytes);
}

void crc_parts_split(struct crc_parts *parts, struct piece *piece)
{
    if (parts->count == 0 || piece->start >= parts->segments[parts->count - 1].cut) {
        parts->segments = array_reserve(parts->segments, &parts->capacity, parts->count + 1,
                                        sizeof *parts->segments);
        parts->segments[parts->count++] = (struct segment){
            .cut = parts_next_cut(parts->plan, piece->start), .reached = piece->start};
    }
    piece->index = parts->count - 1;
    piece->end = MIN(piece->end, parts->segments[piece->index].cut);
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

void crc_parts_join(struct crc_parts *parts, const struct piece *piece)
{
    struct segment *sum = &parts->segments[piece->index];
    const uint64_t reached = MAX(sum->reached, piece->end);
    sum->remainder = shift(parts, sum->remainder, reached - sum->reached) ^
                     shift(parts, piece->remainder, reached - piece->end);
    sum->reached = reached;
}

void crc_parts_add(struct crc_parts *parts, uint64_t offset, const uint8_t *data, size_t size)
{
    for (uint64_t start = offset; start < offset + size;) {
        struct piece piece = {.start = start, .end = offset + size};
        crc_parts_split(parts, &piece);
        crc_parts_extend(parts, &piece, data + (start - offset), (size_t)(piece.end - start));
        crc_parts_join(parts, &piece);
        start = piece.end;
    }
}

/* The CRC of the bytes from `start` to `end`. Moves `next` past the segments that lie there. */
static struct digest take_crc(const struct crc_parts *parts, size_t *next, uint64_t start,
                              uint64_t end, uint64_t file_size)
{
    uint64_t crc = castagnoli_crc_zeros(parts->crc, 0, end - start);
    for (; *next < parts->count && (end == file_size || parts->segments[*next].cut <= end);
         ++*next) {
        const struct segment *segment = &parts->segments[*next];
        crc ^= shift(parts, segment->remainder, end - segment->reached);
    }
    return digest_of_crc(parts->algorithm, crc);
}

struct digest crc_parts_whole(const struct crc_parts *parts, uint64_t file_size)
{
    size_t next = 0;
    return take_crc(parts, &next, 0, file_size, file_size);
}

/* S3's composite is the CRC of the parts' big-endian CRCs, laid end to end. */
struct digest crc_parts_composite(const struct crc_parts *parts, uint64_t file_size,
                                  const struct part_layout *layout)
{
    const uint64_t count = parts_count(layout, file_size);
    uint64_t composite = 0;
    size_t next = 0;
    for (uint64_t i = 0, start = 0, end; i < count; i++, start = end) {
        end = MIN(parts_end(layout, start), file_size);
        const struct digest part = take_crc(parts, &next, start, end, file_size);
        composite =
            castagnoli_crc_update(parts->crc, composite, part.bytes, parts->algorithm->size);
    }
    struct digest digest = digest_of_crc(parts->algorithm, composite);
    digest.parts = (uint32_t)count;
    return digest;
}
