/* The steps in which a worker reads files. Each is entered with the lock and a permit held. */
#ifndef ENGINE_READING_H
#define ENGINE_READING_H

#include "engine/board.h"

/* These two give the permit back. The first runs small jobs, and leaves the rest for the second. */
void run_batch(struct worker *worker);
void run_deferred(struct worker *worker, uint64_t position);

/* Returns the work of its last read, for the permit. */
uint64_t read_chunk(struct worker *worker, struct file *file);

#endif
