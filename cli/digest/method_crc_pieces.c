/*
 * Adds up the CRC of a file from pieces that arrive in any order, with holes left out.
 *
 * It works with remainders: CRC registers that start at zero and are never inverted. These are
 * linear, so a piece adds its own remainder, shifted by the number of bytes that follow it, and
 * zeros add nothing. The file is kept as segments, cut wherever a part of any planned size ends, so
 * that one read gives S3's composite for every size.
 */
#include "base/macros.h"
#include "base/memory.h"
#include "digest/method.h"

#include <stdlib.h>

struct segment {
    uint64_t cut;       /* where it ends */
    uint64_t reached;   /* the end of the furthest piece that has been joined to it */
    uint64_t remainder; /* of the joined pieces, shifted up to `reached` */
};

struct segments {
    const struct castagnoli_crc *crc;
    struct segment *items;
    size_t count;
    size_t capacity;
};

static void *create(const struct algorithm *algorithm, const char *kernel)
{
    struct segments *segments = xcalloc(1, sizeof *segments);
    segments->crc = algorithm_crc(algorithm, kernel);
    return segments;
}

static void destroy(struct trial *trial)
{
    struct segments *segments = trial->state;
    free(segments->items);
    free(segments);
}

static void reset(struct trial *trial)
{
    struct segments *segments = trial->state;
    segments->count = 0;
}

/* What a remainder becomes when this many zero bytes follow. */
static uint64_t shift(const struct segments *segments, uint64_t remainder, uint64_t bytes)
{
    return castagnoli_crc_combine(segments->crc, remainder, 0, bytes);
}

/* ---- Pieces */

/* Gives a piece its segment, and shortens it to fit. */
static void split(struct trial *trial, struct piece *piece, uint64_t file_size)
{
    struct segments *segments = trial->state;
    (void)file_size;
    if (segments->count == 0 || piece->start >= segments->items[segments->count - 1].cut) {
        segments->items = array_reserve(segments->items, &segments->capacity, segments->count + 1,
                                        sizeof *segments->items);
        segments->items[segments->count++] = (struct segment){
            .cut = parts_next_cut(trial->plan, piece->start), .reached = piece->start};
    }
    piece->index = segments->count - 1;
    piece->end = MIN(piece->end, segments->items[piece->index].cut);
}

/* The library inverts the register on the way in and out, so both inversions are undone here. */
static void extend(const struct trial *trial, struct piece *piece, struct block block)
{
    const struct segments *segments = trial->state;
    const uint64_t ones = UINT64_MAX >> (64 - 8 * trial->candidate.algorithm->size);
    piece->remainder =
        castagnoli_crc_update(segments->crc, piece->remainder ^ ones, block.data, block.size) ^
        ones;
}

static void extend_zeros(const struct trial *trial, struct piece *piece, uint64_t count)
{
    piece->remainder = shift(trial->state, piece->remainder, count);
}

static void join(struct trial *trial, const struct piece *piece, uint64_t file_size)
{
    struct segments *segments = trial->state;
    struct segment *sum = &segments->items[piece->index];
    const uint64_t reached = MAX(sum->reached, piece->end);
    (void)file_size;
    sum->remainder = shift(segments, sum->remainder, reached - sum->reached) ^
                     shift(segments, piece->remainder, reached - piece->end);
    sum->reached = reached;
}

/* Bytes that come in order are pieces too: one for each segment that they touch. */
static void update(struct trial *trial, uint64_t offset, struct block block)
{
    for (const uint64_t end = offset + block.size; offset < end; offset += block.size) {
        struct piece piece = {.start = offset, .end = end};
        split(trial, &piece, end);
        block.size = (size_t)(piece.end - piece.start);
        extend(trial, &piece, block);
        join(trial, &piece, end);
        block.data += block.size;
    }
}

/* ---- Values */

/* The CRC of the bytes from `start` to `end`. Moves `next` past the segments that lie there. */
static struct digest take_crc(const struct trial *trial, size_t *next, uint64_t start, uint64_t end,
                              uint64_t file_size)
{
    const struct segments *segments = trial->state;
    uint64_t crc = castagnoli_crc_zeros(segments->crc, 0, end - start);
    for (; *next < segments->count && (end == file_size || segments->items[*next].cut <= end);
         ++*next) {
        const struct segment *segment = &segments->items[*next];
        crc ^= shift(segments, segment->remainder, end - segment->reached);
    }
    return digest_of_crc(trial->candidate.algorithm, crc);
}

static struct digest whole_crc(const struct trial *trial, uint64_t file_size)
{
    size_t next = 0;
    return take_crc(trial, &next, 0, file_size, file_size);
}

/* S3's composite is the CRC of the parts' big-endian CRCs, laid end to end. */
static struct digest composite_crc(const struct trial *trial, uint64_t file_size,
                                   const struct part_layout *layout)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    const struct segments *segments = trial->state;
    const uint64_t count = parts_count(layout, file_size);
    uint64_t composite = 0;
    size_t next = 0;
    for (uint64_t i = 0, start = 0, end; i < count; i++, start = end) {
        end = MIN(parts_end(layout, start), file_size);
        const struct digest part = take_crc(trial, &next, start, end, file_size);
        composite = castagnoli_crc_update(segments->crc, composite, part.bytes, algorithm->size);
    }
    struct digest digest = digest_of_crc(algorithm, composite);
    digest.parts = (uint32_t)count;
    return digest;
}

static struct digest finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                            bool wants_count)
{
    struct digest closest = whole_crc(trial, file_size);
    for (size_t i = 0; i < trial->plan->count; i++) {
        const struct part_layout *layout = &trial->plan->layouts[i];
        if (parts_count(layout, file_size) > layout->most_parts)
            continue;
        struct digest composite = composite_crc(trial, file_size, layout);
        if (!wants_count)
            composite.parts = 0;
        if (digest_equals(&composite, expected))
            return composite;
        if (wants_count && closest.parts == 0)
            closest = composite;
    }
    return closest;
}

const struct method method_crc_pieces = {
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .update = update,
    .finish = finish,
    .split = split,
    .extend = extend,
    .extend_zeros = extend_zeros,
    .join = join,
};
