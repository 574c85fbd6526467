/* Chooses a trial's method, and passes each call on to it. */
#include "digest/candidate.h"

#include "digest/method.h"

static const struct method *method_for(struct candidate candidate, const struct part_plan *plan)
{
    const struct algorithm *algorithm = candidate.algorithm;
    if (candidate.parts.most_parts > 0)
        return &method_multipart;
    return plan && algorithm->in_pieces ? algorithm->in_pieces : algorithm->in_order;
}

void trial_begin(struct trial *trial, struct candidate candidate, const struct part_plan *plan,
                 const char *kernel)
{
    const struct method *method = method_for(candidate, plan);
    if (!trial->method || method != trial->method ||
        candidate.algorithm != trial->candidate.algorithm) {
        trial_free(trial);
        trial->state = method->create(candidate.algorithm, kernel);
    }
    trial->candidate = candidate;
    trial->plan = plan;
    trial->method = method;
    method->reset(trial);
}

void trial_update(struct trial *trial, uint64_t offset, struct block block)
{
    trial->method->update(trial, offset, block);
}

bool trial_takes_pieces(const struct trial *trial)
{
    return trial->method->split != NULL;
}

bool trial_skips_holes(const struct trial *trial)
{
    return trial->method->extend_zeros != NULL;
}

void trial_split(struct trial *trial, struct piece *piece, uint64_t file_size)
{
    trial->method->split(trial, piece, file_size);
}

void trial_extend(const struct trial *trial, struct piece *piece, struct block block)
{
    trial->method->extend(trial, piece, block);
}

void trial_extend_zeros(const struct trial *trial, struct piece *piece, uint64_t count)
{
    trial->method->extend_zeros(trial, piece, count);
}

void trial_join(struct trial *trial, const struct piece *piece, uint64_t file_size)
{
    trial->method->join(trial, piece, file_size);
}

struct digest trial_finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                           bool wants_count)
{
    return trial->method->finish(trial, file_size, expected, wants_count);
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
    if (trial->method)
        trial->method->destroy(trial);
}
