/* A hash for each part, and then one of those. */
#include "digest/etag.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>

static void drop_open_state(struct etag *etag)
{
    if (etag->open_state)
        etag->algorithm->ops->destroy(etag->open_state);
    etag->open_state = NULL;
}

void etag_begin(struct etag *etag, const struct algorithm *algorithm, const struct part_plan *plan,
                size_t layout)
{
    drop_open_state(etag);
    *etag = (struct etag){algorithm, plan, layout, etag->digests, .capacity = etag->capacity};
}

/* Returns a fresh state for the part that starts at `offset`, or null. */
static void *begin_part(struct etag *etag, uint64_t offset)
{
    const struct algorithm *algorithm = etag->algorithm;
    uint8_t *digests =
        array_reserve(etag->digests, &etag->capacity, etag->count + 1, algorithm->size);
    if (!digests)
        return NULL;
    etag->digests = digests;
    void *state = algorithm->ops->create();
    if (!state)
        return NULL;
    algorithm->ops->reset(state);
    etag->count++;
    etag->part_end = parts_end(etag->plan, etag->layout, offset);
    return state;
}

static void end_part(const struct etag *etag, size_t index, void *state)
{
    etag->algorithm->ops->finish(state, etag->digests + index * etag->algorithm->size);
    etag->algorithm->ops->destroy(state);
}

bool etag_claim(struct etag *etag, struct piece *piece, uint64_t file_size)
{
    piece->index = etag->count;
    piece->state = begin_part(etag, piece->start);
    piece->end = MIN(etag->part_end, file_size);
    return piece->state != NULL;
}

/* A size is only a hint, so the last part stays open. */
void etag_merge(struct etag *etag, const struct piece *piece, uint64_t file_size)
{
    if (piece->end == file_size)
        etag->open_state = piece->state;
    else
        end_part(etag, piece->index, piece->state);
}

static void end_open_part(struct etag *etag)
{
    if (etag->open_state)
        end_part(etag, etag->count - 1, etag->open_state);
    etag->open_state = NULL;
}

bool etag_add(struct etag *etag, uint64_t offset, const uint8_t *data, size_t size)
{
    for (size_t count; size > 0; size -= count, data += count, offset += count) {
        if (offset == etag->part_end) {
            end_open_part(etag);
            etag->open_state = begin_part(etag, offset);
        }
        if (!etag->open_state)
            return false;
        count = (size_t)MIN(size, etag->part_end - offset);
        etag->algorithm->ops->update(etag->open_state, data, count);
    }
    return true;
}

bool etag_finish(struct etag *etag, struct digest *digest)
{
    const struct hash_ops *ops = etag->algorithm->ops;
    if (etag->count == 0)
        etag->open_state = begin_part(etag, 0);
    void *state = etag->open_state;
    if (!state)
        return false;
    ops->finish(state, etag->digests + (etag->count - 1) * etag->algorithm->size);
    ops->reset(state);
    ops->update(state, etag->digests, etag->count * etag->algorithm->size);
    *digest = (struct digest){.algorithm = etag->algorithm, .parts = (uint32_t)etag->count};
    ops->finish(state, digest->bytes);
    return true;
}

void etag_free(struct etag *etag)
{
    drop_open_state(etag);
    free(etag->digests);
}
