/* What one thread hashes with. It is set up once, and serves every file. */
#ifndef ENGINE_WORKER_H
#define ENGINE_WORKER_H

#include "digest/ledger.h"
#include "engine/input.h"
#include "settings.h"

struct split;

struct worker {
    const struct settings *settings;
    const struct surroundings *surroundings;
    struct buffer buffer;
    struct hashers hashers;
    struct ledger ledger;
    size_t blocks_compared;

    /* Supplied by the scheduler: */
    bool shows_progress;
    /* Counts bytes as hashed. Returns false if the run is stopping. */
    bool (*advance)(struct worker *worker, uint64_t bytes);
    /* Hashes all of a split's ranges, with the help of any idle threads. */
    void (*share)(struct worker *worker, struct split *split);
};

/* Copies `model`, which has no buffer or states of its own. Fails without memory. */
bool worker_start(struct worker *worker, const struct worker *model);
void worker_free(struct worker *worker);

#endif
