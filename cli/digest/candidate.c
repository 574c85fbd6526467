/* Hashing a file for one candidate, in order or in pieces. */
#include "digest/candidate.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>

static void drop_state(struct trial *trial)
{
    if (trial->state)
        trial->candidate.algorithm->ops->destroy(trial->state);
    trial->state = NULL;
}

void trial_begin(struct trial *trial, struct candidate candidate, const struct part_plan *plan,
                 const char *kernel)
{
    const struct algorithm *algorithm = candidate.algorithm;
    if (!trial->candidate.algorithm || algorithm != trial->candidate.algorithm) {
        drop_state(trial);
        if (algorithm->is_crc)
            trial->crc_parts.crc = algorithm_crc(algorithm, kernel);
        else
            trial->state = require_memory(algorithm->ops->create());
    }
    trial->candidate = candidate;
    trial->crc = trial->part_end = 0;
    trial->count = trial->crc_parts.count = 0;
    trial->crc_parts.algorithm = algorithm;
    trial->crc_parts.plan = algorithm->is_crc ? plan : NULL;
    if (!algorithm->is_crc)
        algorithm->ops->reset(trial->state);
}

static void begin_part(struct trial *trial, uint64_t offset)
{
    trial->digests = array_reserve(trial->digests, &trial->capacity,
                                   ++trial->count * trial->candidate.algorithm->size, 1);
    trial->part_end = parts_end(&trial->candidate.parts, offset);
}

/* Leaves the state fresh. */
static void end_part(const struct trial *trial, size_t index, void *state)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    algorithm->ops->finish(state, trial->digests + index * algorithm->size);
    algorithm->ops->reset(state);
}

static void feed(const struct algorithm *algorithm, void *state, struct block block)
{
    if (algorithm->blocks && block.multibuffer)
        multibuffer_add(block.multibuffer, state, block.data, block.size);
    else
        algorithm->ops->update(state, block.data, block.size);
}

static void update_parts(struct trial *trial, uint64_t offset, struct block block)
{
    for (const uint64_t end = offset + block.size; offset < end;) {
        if (offset == trial->part_end) {
            if (trial->count > 0)
                end_part(trial, trial->count - 1, trial->state);
            begin_part(trial, offset);
        }
        block.size = (size_t)(MIN(end, trial->part_end) - offset);
        offset += block.size;
        /* The next part reuses the state, so the end of this one can't wait in the batch. */
        if (offset < end)
            trial->candidate.algorithm->ops->update(trial->state, block.data, block.size);
        else
            feed(trial->candidate.algorithm, trial->state, block);
        block.data += block.size;
    }
}

void trial_update(struct trial *trial, uint64_t offset, struct block block)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    if (trial->crc_parts.plan)
        crc_parts_add(&trial->crc_parts, offset, block.data, block.size);
    else if (algorithm->is_crc)
        trial->crc =
            castagnoli_crc_update(trial->crc_parts.crc, trial->crc, block.data, block.size);
    else if (trial->candidate.parts.most_parts > 0)
        update_parts(trial, offset, block);
    else
        feed(algorithm, trial->state, block);
}

void trial_split(struct trial *trial, struct piece *piece, uint64_t file_size)
{
    if (trial->crc_parts.plan) {
        crc_parts_split(&trial->crc_parts, piece);
        return;
    }
    const struct hash_ops *ops = trial->candidate.algorithm->ops;
    piece->index = trial->count;
    piece->state = require_memory(ops->create());
    ops->reset(piece->state);
    begin_part(trial, piece->start);
    piece->end = MIN(trial->part_end, file_size);
}

void trial_extend(const struct trial *trial, struct piece *piece, struct block block)
{
    if (trial->crc_parts.plan)
        crc_parts_extend(&trial->crc_parts, piece, block.data, block.size);
    else
        feed(trial->candidate.algorithm, piece->state, block);
}

void trial_join(struct trial *trial, const struct piece *piece, uint64_t file_size)
{
    if (trial->crc_parts.plan) {
        crc_parts_join(&trial->crc_parts, piece);
    } else if (piece->end == file_size) {
        drop_state(trial);
        trial->state = piece->state;
    } else {
        end_part(trial, piece->index, piece->state);
        trial->candidate.algorithm->ops->destroy(piece->state);
    }
}

static struct digest closest_crc(const struct crc_parts *parts, uint64_t file_size,
                                 const struct digest *expected, bool wants_count)
{
    struct digest closest = crc_parts_whole(parts, file_size);
    for (size_t i = 0; i < parts->plan->count; i++) {
        const struct part_layout *layout = &parts->plan->layouts[i];
        if (parts_count(layout, file_size) > layout->most_parts)
            continue;
        struct digest composite = crc_parts_composite(parts, file_size, layout);
        if (!wants_count)
            composite.parts = 0;
        if (digest_equals(&composite, expected))
            return composite;
        if (wants_count && closest.parts == 0)
            closest = composite;
    }
    return closest;
}

struct digest trial_finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                           bool wants_count)
{
    const struct algorithm *algorithm = trial->candidate.algorithm;
    if (trial->crc_parts.plan)
        return closest_crc(&trial->crc_parts, file_size, expected, wants_count);
    if (algorithm->is_crc)
        return digest_of_crc(algorithm, trial->crc);

    struct digest digest = {.algorithm = algorithm};
    if (trial->candidate.parts.most_parts > 0) {
        if (trial->count == 0)
            begin_part(trial, 0);
        end_part(trial, trial->count - 1, trial->state);
        algorithm->ops->update(trial->state, trial->digests, trial->count * algorithm->size);
        digest.parts = wants_count ? (uint32_t)trial->count : 0;
    }
    algorithm->ops->finish(trial->state, digest.bytes);
    return digest;
}

struct digest trial_hash(const struct algorithm *algorithm, const void *data, size_t size)
{
    struct trial trial = {0};
    trial_begin(&trial, (struct candidate){.algorithm = algorithm}, NULL, NULL);
    trial_update(&trial, 0, (struct block){data, .size = size});
    const struct digest digest = trial_finish(&trial, size, &(struct digest){0}, false);
    trial_free(&trial);
    return digest;
}

void trial_free(struct trial *trial)
{
    drop_state(trial);
    free(trial->digests);
    free(trial->crc_parts.segments);
}
