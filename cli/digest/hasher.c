/* The ways to hash an input: plainly, by parts, or with several algorithms. */
#include "digest/hasher.h"

#include "base/clock.h"
#include "base/macros.h"

#include <errno.h>

static const struct error too_many_parts = {
    .reason = "more than 10000 parts, which S3 does not allow; use a larger --part-size"};
static const struct error no_memory = {.number = ENOMEM};

/* Each size that is tried for an ETag costs a whole hash. */
enum { MOST_ETAG_SIZES = 8 };

/* ---- One algorithm, in order */

static const struct castagnoli_crc *crc_of(struct hasher *hasher, const struct algorithm *algorithm)
{
    const struct castagnoli_crc **crc = &hasher->crcs[algorithm - algorithms];
    if (!*crc)
        *crc = algorithm_crc(algorithm, hasher->kernel);
    return *crc;
}

static bool begin_plain(struct hasher *hasher, const struct algorithm *algorithm)
{
    void **state = &hasher->states[algorithm - algorithms];
    hasher->crc = 0;
    if (algorithm->is_crc)
        return true;
    if (!*state)
        *state = algorithm->ops->create();
    if (*state)
        algorithm->ops->reset(*state);
    return *state != NULL;
}

static void update_plain(struct hasher *hasher, const struct algorithm *algorithm, const void *data,
                         size_t size)
{
    if (algorithm->is_crc)
        hasher->crc = castagnoli_crc_update(crc_of(hasher, algorithm), hasher->crc, data, size);
    else
        algorithm->ops->update(hasher->states[algorithm - algorithms], data, size);
}

static struct digest finish_plain(struct hasher *hasher, const struct algorithm *algorithm)
{
    if (algorithm->is_crc)
        return digest_of_crc(algorithm, hasher->crc);
    struct digest digest = {.algorithm = algorithm};
    algorithm->ops->finish(hasher->states[algorithm - algorithms], digest.bytes);
    return digest;
}

/* ---- --compare */

static bool begin_comparison(struct hasher *hasher)
{
    hasher->comparison = (struct comparison){0};
    for (size_t i = 0; i < COMPARED_COUNT; i++) {
        if (!begin_plain(hasher, &algorithms[i]))
            return false;
    }
    return true;
}

/* The first algorithm to read a block pays to bring it into the cache, so they take turns. */
static void update_comparison(struct hasher *hasher, const void *data, size_t size)
{
    const size_t first = hasher->blocks_compared++;
    uint64_t before = clock_now();
    for (size_t step = 0; step < COMPARED_COUNT; step++) {
        const size_t i = (first + step) % COMPARED_COUNT;
        update_plain(hasher, &algorithms[i], data, size);
        const uint64_t after = clock_now();
        hasher->comparison.nanoseconds[i] += after - before;
        before = after;
    }
}

/* ---- Parts */

static bool sums_parts(const struct hash_request *request)
{
    return request->goal == GOAL_SUM && request->part_size > 0;
}

/* S3's GetObjectAttributes leaves `-N` out, so a value with no count may be of either kind. */
static bool may_be_either_kind(const struct hash_request *request)
{
    const struct digest *expected = &request->expected;
    if (request->goal != GOAL_VERIFY || expected->parts > 0)
        return false;
    return request->part_count > 0 || (request->part_size > 0 && expected->algorithm->is_crc &&
                                       expected->encoding == ENCODING_BASE64);
}

static bool wants_parts(const struct hash_request *request)
{
    return request->expected.algorithm->parts != PARTS_NONE &&
           (sums_parts(request) || request->expected.parts > 0 || may_be_either_kind(request));
}

/* The result must not depend on which jobs have finished, so neither may the set of sizes. */
static void limit_search(struct hasher *hasher, uint64_t size)
{
    const struct hash_request *request = hasher->request;
    struct part_plan *plan = &hasher->plan;
    const uint64_t hint = request->hinted_part_size;
    hasher->has_untried_sizes = plan->count > MOST_ETAG_SIZES;
    plan->count = MIN(plan->count, request->hint_use == HINT_ALONE ? 1 : MOST_ETAG_SIZES);
    if (hint > 0 && parts_count(size, hint) == plan->most_parts)
        parts_plan_prefer(plan, hint,
                          hasher->has_untried_sizes && request->hint_use != HINT_REORDERS);
}

static struct error plan_parts(struct hasher *hasher, uint64_t size, enum reading reading)
{
    const struct hash_request *request = hasher->request;
    const bool is_crc = request->expected.algorithm->is_crc;
    const uint32_t count =
        request->expected.parts > 0 ? request->expected.parts : request->part_count;
    const bool searches = !request->part_ends && request->part_size == 0;
    struct part_plan *plan = &hasher->plan;
    if (request->part_ends)
        parts_plan_uneven(plan, request->part_ends, request->part_count);
    else if (!searches)
        parts_plan_one(plan, request->part_size);
    else if (size != SIZE_UNKNOWN || count == 1)
        parts_plan_search(plan, size, count);
    else
        return (struct error){.reason = "a multipart value needs --part-size on a pipe"};

    hasher->likeliest_size = plan->sizes[0];
    if (!is_crc && plan->count > 1 && reading == READ_ONCE)
        return (struct error){.reason =
                                  "an ETag needs --part-size, as this input can be read only once"};
    if (!is_crc && searches && count > 1)
        limit_search(hasher, size);
    return NO_ERROR;
}

/* Of the values that the file could have, picks the expected one, or else the first of its kind. */
static struct digest closest_value(const struct crc_parts *parts, uint64_t size,
                                   const struct digest *expected)
{
    struct digest closest = crc_parts_whole(parts, size);
    for (size_t layout = 0; layout < parts->plan->count; layout++) {
        struct digest composite;
        if (!crc_parts_composite(parts, size, layout, &composite))
            continue;
        if (expected->parts == 0)
            composite.parts = 0;
        if (digest_equals(&composite, expected))
            return composite;
        if (expected->parts > 0 && closest.parts == 0)
            closest = composite;
    }
    return closest;
}

/* Over its passes, `digest` keeps the expected value, or else that of the likeliest size. */
static struct error finish_etag(struct hasher *hasher, uint64_t size, struct digest *digest)
{
    const struct hash_request *request = hasher->request;
    struct digest etag;
    if (error_is_set(hasher_check_size(request, size)))
        return too_many_parts;
    if (!etag_finish(&hasher->etag, &etag))
        return no_memory;
    if (may_be_either_kind(request))
        etag.parts = 0;
    const uint64_t part_size = hasher->plan.sizes[hasher->layout];
    const bool is_match = digest_equals(&etag, &request->expected);
    if (is_match || part_size == hasher->likeliest_size)
        *digest = etag;
    if (is_match && etag.parts > 1)
        hasher->matched_size = part_size;
    return NO_ERROR;
}

/* ---- The interface */

bool hasher_can_split(const struct hash_request *request)
{
    return request->goal != GOAL_COMPARE && (request->expected.algorithm->is_crc ||
                                             sums_parts(request) || request->expected.parts > 1);
}

struct error hasher_check_size(const struct hash_request *request, uint64_t size)
{
    if (sums_parts(request) && parts_count(size, request->part_size) > DIGEST_MAX_PARTS)
        return too_many_parts;
    return NO_ERROR;
}

bool hasher_restart(struct hasher *hasher)
{
    const struct algorithm *algorithm = hasher->request->expected.algorithm;
    switch (hasher->method) {
    case METHOD_COMPARISON:
        return begin_comparison(hasher);
    case METHOD_CRC_PARTS:
        hasher->parts.algorithm = algorithm;
        hasher->parts.crc = crc_of(hasher, algorithm);
        hasher->parts.plan = &hasher->plan;
        hasher->parts.count = 0;
        return true;
    case METHOD_ETAG:
        etag_begin(&hasher->etag, algorithm, &hasher->plan, hasher->layout);
        return true;
    default:
        return begin_plain(hasher, algorithm);
    }
}

struct error hasher_begin(struct hasher *hasher, const struct hash_request *request, uint64_t size,
                          enum reading reading)
{
    hasher->request = request;
    hasher->plan.count = hasher->layout = 0;
    hasher->has_untried_sizes = false;
    hasher->matched_size = 0;
    const struct error error = wants_parts(request) ? plan_parts(hasher, size, reading) : NO_ERROR;
    if (error_is_set(error))
        return error;

    const bool has_parts = hasher->plan.count > 0;
    if (request->goal == GOAL_COMPARE)
        hasher->method = METHOD_COMPARISON;
    else if (request->expected.algorithm->is_crc)
        hasher->method = has_parts || reading == READ_IN_PIECES ? METHOD_CRC_PARTS : METHOD_PLAIN;
    else /* with no count, a plain MD5 is likelier, and comes first */
        hasher->method = has_parts && !may_be_either_kind(request) ? METHOD_ETAG : METHOD_PLAIN;
    return hasher_restart(hasher) ? NO_ERROR : no_memory;
}

bool hasher_claim(struct hasher *hasher, struct piece *piece, uint64_t size)
{
    return hasher->method == METHOD_ETAG ? etag_claim(&hasher->etag, piece, size)
                                         : crc_parts_claim(&hasher->parts, piece);
}

void hasher_extend(const struct hasher *hasher, struct piece *piece, const void *data, size_t size)
{
    if (hasher->method == METHOD_ETAG)
        hasher->request->expected.algorithm->ops->update(piece->state, data, size);
    else
        crc_parts_extend(&hasher->parts, piece, data, size);
}

void hasher_merge(struct hasher *hasher, const struct piece *piece, uint64_t size)
{
    if (hasher->method == METHOD_ETAG)
        etag_merge(&hasher->etag, piece, size);
    else
        crc_parts_merge(&hasher->parts, piece);
}

bool hasher_update(struct hasher *hasher, uint64_t offset, const uint8_t *data, size_t size)
{
    if (hasher->method == METHOD_CRC_PARTS)
        return crc_parts_add(&hasher->parts, offset, data, size);
    if (hasher->method == METHOD_ETAG)
        return etag_add(&hasher->etag, offset, data, size);
    if (hasher->method == METHOD_COMPARISON)
        update_comparison(hasher, data, size);
    else
        update_plain(hasher, hasher->request->expected.algorithm, data, size);
    return true;
}

struct error hasher_finish(struct hasher *hasher, uint64_t size, struct digest *digest)
{
    const struct hash_request *request = hasher->request;
    if (hasher->method == METHOD_COMPARISON) {
        for (size_t i = 0; i < COMPARED_COUNT; i++)
            hasher->comparison.digests[i] = finish_plain(hasher, &algorithms[i]);
    } else if (hasher->method == METHOD_PLAIN) {
        *digest = finish_plain(hasher, request->expected.algorithm);
    } else if (hasher->method == METHOD_ETAG) {
        return finish_etag(hasher, size, digest);
    } else if (!sums_parts(request)) {
        *digest = closest_value(&hasher->parts, size, &request->expected);
    } else if (!crc_parts_composite(&hasher->parts, size, 0, digest)) {
        return too_many_parts;
    }
    return NO_ERROR;
}

bool hasher_next_layout(struct hasher *hasher, const struct digest *digest)
{
    const struct hash_request *request = hasher->request;
    const size_t next = hasher->method == METHOD_ETAG ? hasher->layout + 1 : 0;
    if (request->goal != GOAL_VERIFY || request->expected.algorithm->is_crc ||
        next >= hasher->plan.count || digest_equals(digest, &request->expected))
        return false;
    hasher->method = METHOD_ETAG;
    hasher->layout = next;
    return true;
}

void hasher_free(struct hasher *hasher)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (hasher->states[i])
            algorithms[i].ops->destroy(hasher->states[i]);
    }
    crc_parts_free(&hasher->parts);
    etag_free(&hasher->etag);
}
