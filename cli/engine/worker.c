#include "engine/worker.h"

#include <stdlib.h>

bool worker_start(struct worker *worker, const struct worker *model)
{
    const struct settings *settings = model->settings;
    const size_t aligned =
        (settings->buffer_size + INPUT_ALIGNMENT - 1) / INPUT_ALIGNMENT * INPUT_ALIGNMENT;
    *worker = *model;
    worker->buffer.bytes = aligned_alloc(INPUT_ALIGNMENT, aligned);
    worker->buffer.size = settings->direct ? aligned : settings->buffer_size;
    worker->hashers.kernel = settings->kernel;
    return worker->buffer.bytes != NULL;
}

void worker_free(struct worker *worker)
{
    free(worker->buffer.bytes);
    hashers_free(&worker->hashers);
    ledger_free(&worker->ledger);
}
