/* Which candidates there are, which of them each read tries, and which value is the result. */
#include "digest/hasher.h"

#include "base/clock.h"
#include "base/macros.h"
#include "base/memory.h"

#include <string.h>

static bool sums_parts(const struct hash_request *request)
{
    return request->goal == GOAL_SUM && request->expected.part_size > 0;
}

bool hasher_can_split(const struct hash_request *request)
{
    const struct digest *digest = &request->expected.digest;
    return request->extras == 0 &&
           (digest->algorithm->is_crc || sums_parts(request) || digest->parts > 1);
}

struct error hasher_check_size(const struct hash_request *request, uint64_t size)
{
    const struct part_layout layout = {.size = request->expected.part_size};
    if (sums_parts(request) && parts_count(&layout, size) > DIGEST_MAX_PARTS)
        return (struct error){
            .reason = "more than 10000 parts, which S3 does not allow; use a larger --part-size"};
    return NO_ERROR;
}

/* ---- Listing the candidates */

static bool may_be_multipart(const struct hash_request *request)
{
    const struct object *expected = &request->expected;
    const struct digest *digest = &expected->digest;
    /* S3's GetObjectAttributes leaves `-N` out, so a value with no count may be of either kind. */
    return digest->algorithm->parts != PARTS_NONE &&
           (sums_parts(request) || digest->parts > 0 || expected->part_count > 0 ||
            (expected->part_size > 0 && digest->algorithm->is_crc &&
             digest->encoding == ENCODING_BASE64));
}

static struct error plan_parts(struct part_plan *plan, const struct object *expected, uint64_t size)
{
    const uint32_t count =
        expected->digest.parts > 0 ? expected->digest.parts : expected->part_count;
    if (expected->part_ends)
        plan->layouts[plan->count++] =
            (struct part_layout){.ends = expected->part_ends, .most_parts = expected->part_count};
    else if (expected->part_size > 0)
        plan->layouts[plan->count++] =
            (struct part_layout){expected->part_size, .most_parts = DIGEST_MAX_PARTS};
    else if (size != SIZE_UNKNOWN || count == 1)
        parts_search(plan, size, count);
    else
        return (struct error){.reason = "a multipart value needs --part-size on a pipe"};
    return NO_ERROR;
}

static void list_candidates(struct hasher *hasher)
{
    const struct digest *expected = &hasher->request->expected.digest;
    const struct algorithm *algorithm = expected->algorithm;
    const size_t layouts = algorithm->is_crc ? 0 : MIN(hasher->plan.count, MOST_SEARCHED);
    struct candidate *next = hasher->candidates;
    if (layouts == 0 || (expected->parts == 0 && !sums_parts(hasher->request)))
        *next++ = (struct candidate){.algorithm = algorithm};
    for (size_t i = 0; i < layouts; i++)
        *next++ = (struct candidate){algorithm, hasher->plan.layouts[i]};
    for (algorithm_set others = hasher->request->alternatives; others != 0;)
        *next++ = (struct candidate){.algorithm = algorithm_take(&others)};
    hasher->candidate_count = (size_t)(next - hasher->candidates);
}

/* Moves the last match to the front. If the list was cut short, it may have to be added first. */
static void heed_history(struct hasher *hasher, const struct history *history, uint64_t size)
{
    struct candidate *candidates = hasher->candidates;
    struct candidate last = history->last_match;
    const bool was_cut = !candidates[0].algorithm->is_crc && hasher->plan.count > MOST_SEARCHED;
    hasher->must_wait = was_cut && !history->is_final;

    size_t i = 0;
    while (i < hasher->candidate_count && (candidates[i].algorithm != last.algorithm ||
                                           candidates[i].parts.size != last.parts.size))
        i++;
    if (i == hasher->candidate_count) {
        if (!was_cut || !history->is_final || last.algorithm != candidates[0].algorithm ||
            last.parts.size == 0)
            return;
        last.parts.most_parts = hasher->plan.layouts[0].most_parts;
        if (parts_count(&last.parts, size) != last.parts.most_parts)
            return;
        candidates[hasher->candidate_count++] = last;
    }
    last = candidates[i];
    candidates[i] = candidates[0];
    candidates[0] = last;
    hasher->likeliest = i;
}

struct error hasher_begin(struct hasher *hasher, const struct hash_request *request, uint64_t size,
                          enum access access, const struct history *history)
{
    hasher->request = request;
    hasher->access = access;
    hasher->plan.count = hasher->candidate_count = hasher->likeliest = hasher->first = 0;
    hasher->must_wait = false;
    if (request->goal != GOAL_COMPARE) {
        const struct error error = may_be_multipart(request)
                                       ? plan_parts(&hasher->plan, &request->expected, size)
                                       : NO_ERROR;
        if (error_is_set(error))
            return error;
        list_candidates(hasher);
        heed_history(hasher, history, size);
    }
    const bool tries_all = access == ACCESS_ONCE || history->is_retry || request->extras != 0;
    hasher->end = tries_all ? hasher->candidate_count : 1;
    hasher_restart(hasher);
    return NO_ERROR;
}

/* ---- One read */

void hasher_restart(struct hasher *hasher)
{
    const bool has_plan = hasher->plan.count > 0 || hasher->access == ACCESS_IN_PIECES;
    struct trial *next = hasher->trials;
    for (size_t i = hasher->first; i < hasher->end; i++)
        trial_begin(next++, hasher->candidates[i], has_plan ? &hasher->plan : NULL, hasher->kernel);
    for (algorithm_set extras = hasher->request->extras; extras != 0;)
        trial_begin(next++, (struct candidate){.algorithm = algorithm_take(&extras)}, NULL,
                    hasher->kernel);
    hasher->trial_count = (size_t)(next - hasher->trials);
    memset(hasher->nanoseconds, 0, hasher->trial_count * sizeof *hasher->nanoseconds);
}

struct trial *hasher_piecewise(struct hasher *hasher)
{
    return hasher->access == ACCESS_IN_PIECES && hasher->trial_count == 1 &&
                   trial_takes_pieces(&hasher->trials[0])
               ? &hasher->trials[0]
               : NULL;
}

/* The first algorithm to read a block pays to bring it into the cache, so they take turns. */
static void update_and_time(struct hasher *hasher, uint64_t offset, const void *data, size_t size)
{
    const size_t first = hasher->blocks_timed++;
    uint64_t before = clock_now();
    for (size_t step = 0; step < hasher->trial_count; step++) {
        const size_t i = (first + step) % hasher->trial_count;
        trial_update(&hasher->trials[i], offset, data, size);
        const uint64_t after = clock_now();
        hasher->nanoseconds[i] += after - before;
        before = after;
    }
}

void hasher_update(struct hasher *hasher, uint64_t offset, const uint8_t *data, size_t size)
{
    if (hasher->request->goal == GOAL_COMPARE) {
        update_and_time(hasher, offset, data, size);
        return;
    }
    for (size_t i = 0; i < hasher->trial_count; i++)
        trial_update(&hasher->trials[i], offset, data, size);
}

static void finish_extras(struct hasher *hasher, uint64_t size, struct hash_result *result)
{
    const size_t first = hasher->end - hasher->first;
    result->extra_count = hasher->trial_count - first;
    result->extras = xcalloc(result->extra_count, sizeof *result->extras);
    for (size_t i = first; i < hasher->trial_count; i++)
        result->extras[i - first] = (struct extra_value){
            trial_finish(&hasher->trials[i], size, &(struct digest){0}), hasher->nanoseconds[i]};
}

enum pass hasher_finish(struct hasher *hasher, uint64_t size, struct hash_result *result)
{
    const struct hash_request *request = hasher->request;
    struct digest expected = request->expected.digest;
    expected.parts |= sums_parts(request); /* any count, to get the multipart value */
    if (request->extras != 0)
        finish_extras(hasher, size, result);

    for (size_t i = hasher->first; i < hasher->end; i++) {
        const struct candidate *candidate = &hasher->candidates[i];
        expected.algorithm = candidate->algorithm;
        const struct digest digest =
            trial_finish(&hasher->trials[i - hasher->first], size, &expected);
        result->is_match = request->goal == GOAL_VERIFY && digest_equals(&digest, &expected);
        if (result->is_match || i == hasher->likeliest)
            result->digest = digest;
        if (!result->is_match)
            continue;
        if (request->alternatives != 0 || (digest.parts > 1 && candidate->parts.size > 0))
            result->match = *candidate;
        return PASS_DONE;
    }
    if (hasher->must_wait)
        return PASS_LATER;
    if (hasher->end == hasher->candidate_count)
        return PASS_DONE;
    hasher->first = hasher->end;
    hasher->end = hasher->candidate_count;
    hasher_restart(hasher);
    return PASS_AGAIN;
}

void hasher_free(struct hasher *hasher)
{
    for (size_t i = 0; i < MOST_TRIALS; i++)
        trial_free(&hasher->trials[i]);
}
