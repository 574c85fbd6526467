/*
 * The methods of a hash that must see its bytes in order: for a whole file, and for its parts.
 *
 * A multipart value is the hash of the parts' hashes. A part can't be split, but threads can hash
 * several parts at once, each as one piece.
 */
#include "base/macros.h"
#include "base/memory.h"
#include "digest/method.h"

#include <stdlib.h>

void method_feed(const struct algorithm *algorithm, void *state, struct block block)
{
    if (algorithm->blocks && block.multibuffer)
        algorithm->blocks->add(block.multibuffer, state, block.data, block.size);
    else
        algorithm->ops->update(state, block.data, block.size);
}

/* ---- A whole file. The trial's state is the hash's own. */

static void *create_whole(const struct algorithm *algorithm, const char *kernel)
{
    (void)kernel;
    return require_memory(algorithm->ops->create());
}

static void destroy_whole(struct trial *trial)
{
    trial->candidate.algorithm->ops->destroy(trial->state);
}

static void reset_whole(struct trial *trial)
{
    trial->candidate.algorithm->ops->reset(trial->state);
}

static void update_whole(struct trial *trial, uint64_t offset, struct block block)
{
    (void)offset;
    method_feed(trial->candidate.algorithm, trial->state, block);
}

static struct digest finish_whole(struct trial *trial, uint64_t file_size,
                                  const struct digest *expected, bool wants_count)
{
    struct digest digest = {.algorithm = trial->candidate.algorithm};
    (void)file_size, (void)expected, (void)wants_count;
    digest.algorithm->ops->finish(trial->state, digest.bytes);
    return digest;
}

const struct method method_hash = {
    .create = create_whole,
    .destroy = destroy_whole,
    .reset = reset_whole,
    .update = update_whole,
    .finish = finish_whole,
};

/* ---- A file in parts */

struct multipart {
    void *latest;        /* the state of the latest part, left open because the file may go on */
    uint64_t latest_end; /* where the layout ends that part */
    size_t count;        /* of the parts that have begun */
    uint8_t *digests;    /* of the parts, end to end */
    size_t capacity;
};

static void *create_parts(const struct algorithm *algorithm, const char *kernel)
{
    struct multipart *parts = xcalloc(1, sizeof *parts);
    parts->latest = create_whole(algorithm, kernel);
    return parts;
}

static void destroy_parts(struct trial *trial)
{
    struct multipart *parts = trial->state;
    trial->candidate.algorithm->ops->destroy(parts->latest);
    free(parts->digests);
    free(parts);
}

static void reset_parts(struct trial *trial)
{
    struct multipart *parts = trial->state;
    trial->candidate.algorithm->ops->reset(parts->latest);
    parts->latest_end = parts->count = 0;
}

static void begin_part(struct trial *trial, uint64_t offset)
{
    struct multipart *parts = trial->state;
    parts->digests = array_reserve(parts->digests, &parts->capacity,
                                   ++parts->count * trial->candidate.algorithm->size, 1);
    parts->latest_end = parts_end(&trial->candidate.parts, offset);
}

/* Stores the digest of a part, and resets its state for reuse. */
static void end_part(struct trial *trial, size_t index, void *state)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    struct multipart *parts = trial->state;
    algorithm->ops->finish(state, parts->digests + index * algorithm->size);
    algorithm->ops->reset(state);
}

static void update_parts(struct trial *trial, uint64_t offset, struct block block)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    struct multipart *parts = trial->state;
    for (const uint64_t end = offset + block.size; offset < end;) {
        if (offset == parts->latest_end) {
            if (parts->count > 0)
                end_part(trial, parts->count - 1, parts->latest);
            begin_part(trial, offset);
        }
        block.size = (size_t)(MIN(end, parts->latest_end) - offset);
        offset += block.size;
        /* The next part reuses the state, so the end of this one can't wait in the multibuffer. */
        if (offset < end)
            algorithm->ops->update(parts->latest, block.data, block.size);
        else
            method_feed(algorithm, parts->latest, block);
        block.data += block.size;
    }
}

static struct digest finish_parts(struct trial *trial, uint64_t file_size,
                                  const struct digest *expected, bool wants_count)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    struct multipart *parts = trial->state;
    (void)file_size, (void)expected;
    if (parts->count == 0)
        begin_part(trial, 0); /* an empty file is one empty part */
    end_part(trial, parts->count - 1, parts->latest);

    struct digest digest = {.algorithm = algorithm};
    algorithm->ops->update(parts->latest, parts->digests, parts->count * algorithm->size);
    algorithm->ops->finish(parts->latest, digest.bytes);
    digest.parts = wants_count ? (uint32_t)parts->count : 0;
    return digest;
}

static void split_part(struct trial *trial, struct piece *piece, uint64_t file_size)
{
    const struct hash_ops *ops = trial->candidate.algorithm->ops;
    const struct multipart *parts = trial->state;
    piece->index = parts->count;
    piece->state = require_memory(ops->create());
    ops->reset(piece->state);
    begin_part(trial, piece->start);
    piece->end = MIN(parts->latest_end, file_size);
}

static void extend_part(const struct trial *trial, struct piece *piece, struct block block)
{
    method_feed(trial->candidate.algorithm, piece->state, block);
}

static void join_part(struct trial *trial, const struct piece *piece, uint64_t file_size)
{
    const struct hash_ops *ops = trial->candidate.algorithm->ops;
    struct multipart *parts = trial->state;
    if (piece->end == file_size) {
        ops->destroy(parts->latest);
        parts->latest = piece->state;
    } else {
        end_part(trial, piece->index, piece->state);
        ops->destroy(piece->state);
    }
}

const struct method method_multipart = {
    .create = create_parts,
    .destroy = destroy_parts,
    .reset = reset_parts,
    .update = update_parts,
    .finish = finish_parts,
    .split = split_part,
    .extend = extend_part,
    .join = join_part,
};
