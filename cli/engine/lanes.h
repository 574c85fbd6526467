/*
 * The files that one worker has open. Each lane reads a whole file, or one piece of a split one.
 *
 * A round reads the next block of each lane, and then hashes them all. There is usually one lane.
 * Some hashes take many, since a CPU hashes many files side by side in the time of a few
 * (digest/multibuffer.h).
 *
 * Nothing here takes a lock. Between rounds, the scheduler settles each lane that needs it.
 */
#ifndef ENGINE_LANES_H
#define ENGINE_LANES_H

#include "engine/file.h"

#include <stdatomic.h>

enum lane_stage {
    LANE_IN_ORDER,
    LANE_IN_PIECE,
    /* These wait for the scheduler: */
    LANE_NEEDS_PIECE,
    LANE_HAS_READ_PIECE,
    LANE_ENDED,
};

struct lane {
    struct file *file;
    enum lane_stage stage;
    enum slot_state state; /* of its job, once it has ended */
    struct reading reading;
};

/*
 * Set the first three and the multibuffer's kernel, and zero the rest. Files and buffers are kept from
 * job to job: allocating them anew made small files 4 times slower.
 */
struct lanes {
    const struct settings *settings;
    const atomic_bool *is_stopping;
    struct buffer buffer;
    struct buffer wide_buffer;   /* that several lanes share; the pool lends it */
    _Atomic uint64_t bytes_read; /* for the progress display */
    uint64_t time_alone; /* that their hashing would have taken, since the pool last asked */
    struct file *spare_files;
    size_t spare_count;
    size_t count;
    struct lane items[MOST_LANES];
    struct multibuffer multibuffer;
};

/* What the scheduler knows of a job when it starts. */
struct start {
    struct job *job;
    uint64_t position;
    enum visit visit;
    const struct history *history;
};

/*
 * Opens a job's file. Returns SLOT_RUNNING if that is now in a lane, of which there may be `most`.
 * Otherwise the job has been taken as far as this visit can, and this is its new state.
 */
enum slot_state lanes_start(struct lanes *lanes, struct start start, size_t most);

/* Runs a round of the first `width` lanes. Returns the bytes that it read. */
uint64_t lanes_advance(struct lanes *lanes, size_t width);

void lanes_count_bytes(struct lanes *lanes, uint64_t bytes);

/* Takes back the file of a lane that has ended. */
void lanes_release(struct lanes *lanes, struct file *file);

void lanes_free(struct lanes *lanes);

#endif
