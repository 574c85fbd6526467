/* Takes each block to every hasher that still needs it. */
#include "engine/hashers.h"

#include "base/clock.h"
#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>

struct error hashers_check_size(const struct job *job, uint64_t size)
{
    struct error error = NO_ERROR;
    for (size_t i = 0; i < job_hash_count(job) && !error_is_set(error); i++)
        error = hasher_check_size(job_hash_request(job, i), size);
    return error;
}

struct error hashers_begin(struct hashers *hashers, struct job *job, uint64_t size,
                           enum access access, const struct history *history)
{
    const size_t count = job_hash_count(job);
    if (hashers->made < count)
        hashers->items = require_memory(realloc(hashers->items, count * sizeof(struct hasher *)));
    while (hashers->made < count)
        hashers->items[hashers->made++] = xcalloc(1, sizeof(struct hasher));
    if (count > 1 && !job->result.more)
        job->result.more = xcalloc(count - 1, sizeof *job->result.more);
    hashers->job = job;
    hashers->count = count;
    struct error error = NO_ERROR;
    for (size_t i = 0; i < count && !error_is_set(error); i++) {
        hashers->items[i]->kernel = hashers->kernel;
        error = hasher_begin(hashers->items[i], job_hash_request(job, i), size, access, history);
    }
    return error;
}

/*
 * Times each algorithm on a block, for --compare. Whichever comes first pays to bring the block
 * into the CPU's cache, so they take turns to be first.
 */
static void update_and_time(struct hashers *hashers, uint64_t offset, struct block block)
{
    const size_t count = hashers->count;
    const size_t first = hashers->blocks_timed++;
    uint64_t before = clock_now();
    for (size_t step = 0; step < count; step++) {
        const size_t i = (first + step) % count;
        hasher_update(hashers->items[i], offset, block);
        const uint64_t after = clock_now();
        job_result_to_fill(hashers->job, i)->nanoseconds += after - before;
        before = after;
    }
}

void hashers_update(struct hashers *hashers, uint64_t offset, struct block block)
{
    if (hashers->is_timed) {
        update_and_time(hashers, offset, block);
        return;
    }
    for (size_t i = 0; i < hashers->count; i++)
        hasher_update(hashers->items[i], offset, block);
}

enum pass hashers_finish(struct hashers *hashers, uint64_t size)
{
    enum pass furthest = PASS_DONE;
    for (size_t i = 0; i < hashers->count; i++) {
        const enum pass pass =
            hasher_finish(hashers->items[i], size, job_result_to_fill(hashers->job, i));
        furthest = MAX(furthest, pass);
    }
    return furthest;
}

bool hashers_have_match(const struct hashers *hashers)
{
    bool has_match = false;
    for (size_t i = 0; i < hashers->count; i++)
        has_match |= job_hash_result(hashers->job, i)->is_match;
    return has_match;
}

void hashers_free(struct hashers *hashers)
{
    for (size_t i = 0; i < hashers->made; i++) {
        hasher_free(hashers->items[i]);
        free(hashers->items[i]);
    }
    free(hashers->items);
}
