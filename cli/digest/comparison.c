#include "digest/comparison.h"

#include "base/clock.h"

#include <stdlib.h>

struct comparison *comparison_start(struct hashers *hashers)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (!hashers_start(hashers, &algorithms[i]))
            return NULL;
    }
    return calloc(1, sizeof(struct comparison));
}

void comparison_update(struct comparison *comparison, const struct hashers *hashers, size_t turn,
                       const void *data, size_t size)
{
    uint64_t before = clock_now();
    for (size_t step = 0; step < ALGORITHM_COUNT; step++) {
        const size_t i = (turn + step) % ALGORITHM_COUNT;
        algorithms[i].functions->update(hashers->states[i], data, size);
        const uint64_t after = clock_now();
        comparison->nanoseconds[i] += after - before;
        before = after;
    }
}

void comparison_finish(struct comparison *comparison, const struct hashers *hashers)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        comparison->digests[i].algorithm = &algorithms[i];
        algorithms[i].functions->finish(hashers->states[i], comparison->digests[i].bytes);
    }
}
