/* The three ways to hash an input: plainly, by parts, or with every algorithm. */
#include "digest/hasher.h"

#include "base/clock.h"

#include <errno.h>

static const struct error too_many_parts = {
    .reason = "more than 10000 parts, which S3 does not allow; use a larger --part-size"};
static const struct error no_memory = {.number = ENOMEM};

static struct crc crc_of(const struct hasher *hasher, const struct algorithm *algorithm)
{
    struct crc crc = *algorithm->crc;
    if (hasher->kernel)
        crc.update = hasher->kernel;
    return crc;
}

static bool begin_plain(struct hasher *hasher, const struct algorithm *algorithm)
{
    void **state = &hasher->states[algorithm - algorithms];
    hasher->crc = 0;
    if (algorithm->crc)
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
    if (algorithm->crc)
        hasher->crc = crc_of(hasher, algorithm).update(hasher->crc, data, size);
    else
        algorithm->ops->update(hasher->states[algorithm - algorithms], data, size);
}

static struct digest finish_plain(struct hasher *hasher, const struct algorithm *algorithm)
{
    if (algorithm->crc)
        return digest_of_crc(algorithm, hasher->crc);
    struct digest digest = {.algorithm = algorithm};
    algorithm->ops->finish(hasher->states[algorithm - algorithms], digest.bytes);
    return digest;
}

static bool begin_comparison(struct hasher *hasher)
{
    hasher->comparison = (struct comparison){0};
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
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
    for (size_t step = 0; step < ALGORITHM_COUNT; step++) {
        const size_t i = (first + step) % ALGORITHM_COUNT;
        update_plain(hasher, &algorithms[i], data, size);
        const uint64_t after = clock_now();
        hasher->comparison.nanoseconds[i] += after - before;
        before = after;
    }
}

static bool sums_parts(const struct hash_request *request)
{
    return request->goal == GOAL_SUM && request->part_size > 0;
}

/* S3's GetObjectAttributes leaves `-N` out, so with a part size any base64 value may have parts. */
static bool wants_parts(const struct hash_request *request)
{
    const struct digest *expected = &request->expected;
    return expected->algorithm->parts != PARTS_NONE &&
           (sums_parts(request) || expected->parts > 0 ||
            (request->part_size > 0 && expected->encoding == ENCODING_BASE64));
}

static struct error begin_parts(struct hasher *hasher, uint64_t size)
{
    const struct hash_request *request = hasher->request;
    struct crc_parts *parts = &hasher->parts;
    parts->algorithm = request->expected.algorithm;
    parts->crc = crc_of(hasher, parts->algorithm);
    parts->count = 0;
    if (!wants_parts(request))
        parts->plan.count = 0;
    else if (request->part_size > 0)
        parts_plan_one(&parts->plan, request->part_size);
    else if (size != SIZE_UNKNOWN)
        parts_plan_search(&parts->plan, size, request->expected.parts);
    else
        return (struct error){.reason = "a multipart value needs --part-size on a pipe"};
    return NO_ERROR;
}

/* Of the values that the file could have, picks the expected one, or else the first of its kind. */
static struct digest closest_value(const struct crc_parts *parts, uint64_t size,
                                   const struct digest *expected)
{
    struct digest closest = crc_parts_whole(parts, size);
    for (size_t i = 0; i < parts->plan.count; i++) {
        struct digest composite;
        if (!crc_parts_composite(parts, size, parts->plan.sizes[i], &composite))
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

bool hasher_can_split(const struct hash_request *request)
{
    return request->goal != GOAL_COMPARE && request->expected.algorithm->crc;
}

struct error hasher_check_size(const struct hash_request *request, uint64_t size)
{
    if (sums_parts(request) && parts_count(size, request->part_size) > DIGEST_MAX_PARTS)
        return too_many_parts;
    return NO_ERROR;
}

struct error hasher_begin(struct hasher *hasher, const struct hash_request *request, uint64_t size,
                          bool is_split)
{
    hasher->request = request;
    hasher->uses_parts = is_split || wants_parts(request);
    if (request->goal == GOAL_COMPARE)
        return begin_comparison(hasher) ? NO_ERROR : no_memory;
    if (hasher->uses_parts)
        return begin_parts(hasher, size);
    return begin_plain(hasher, request->expected.algorithm) ? NO_ERROR : no_memory;
}

bool hasher_update(struct hasher *hasher, uint64_t offset, const uint8_t *data, size_t size)
{
    if (hasher->uses_parts)
        return crc_parts_add(&hasher->parts, offset, data, size);
    if (hasher->request->goal == GOAL_COMPARE)
        update_comparison(hasher, data, size);
    else
        update_plain(hasher, hasher->request->expected.algorithm, data, size);
    return true;
}

struct error hasher_finish(struct hasher *hasher, uint64_t size, struct digest *digest)
{
    const struct hash_request *request = hasher->request;
    if (request->goal == GOAL_COMPARE) {
        for (size_t i = 0; i < ALGORITHM_COUNT; i++)
            hasher->comparison.digests[i] = finish_plain(hasher, &algorithms[i]);
    } else if (!hasher->uses_parts) {
        *digest = finish_plain(hasher, request->expected.algorithm);
    } else if (!sums_parts(request)) {
        *digest = closest_value(&hasher->parts, size, &request->expected);
    } else if (!crc_parts_composite(&hasher->parts, size, request->part_size, digest)) {
        return too_many_parts;
    }
    return NO_ERROR;
}

void hasher_free(struct hasher *hasher)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (hasher->states[i])
            algorithms[i].ops->destroy(hasher->states[i]);
    }
    crc_parts_free(&hasher->parts);
}
