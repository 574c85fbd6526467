/* A CRC of bytes that come in order. */
#include "base/memory.h"
#include "digest/method.h"

#include <stdlib.h>

struct running_crc {
    const struct castagnoli_crc *crc;
    uint64_t value;
};

static void *create(const struct algorithm *algorithm, const char *kernel)
{
    struct running_crc *running = xcalloc(1, sizeof *running);
    running->crc = algorithm_crc(algorithm, kernel);
    return running;
}

static void destroy(struct trial *trial)
{
    free(trial->state);
}

static void reset(struct trial *trial)
{
    struct running_crc *running = trial->state;
    running->value = 0;
}

static void update(struct trial *trial, uint64_t offset, struct block block)
{
    struct running_crc *running = trial->state;
    (void)offset;
    running->value = castagnoli_crc_update(running->crc, running->value, block.data, block.size);
}

static struct digest finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                            bool wants_count)
{
    const struct running_crc *running = trial->state;
    (void)file_size, (void)expected, (void)wants_count;
    return digest_of_crc(trial->candidate.algorithm, running->value);
}

const struct method method_crc = {
    .create = create, .destroy = destroy, .reset = reset, .update = update, .finish = finish};
