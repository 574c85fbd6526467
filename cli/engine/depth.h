/*
 * How many reads to have in flight. That is a property of the storage: a network share wants
 * dozens, cached files one for each CPU, and a spinning disk one. So it is found by trial. This is
 * only the policy: it reads no clock, and knows no threads.
 */
#ifndef ENGINE_DEPTH_H
#define ENGINE_DEPTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Opening or listing something counts as this many bytes of work. */
#define DEPTH_WORK_OF_A_CALL ((uint64_t)32 << 10)

/* The most that a run tells apart: one for each side of a comparison. */
enum { MOST_DEVICES = 2 };

/* Storage may want one depth for small files and listings, and another for long runs of blocks. */
enum load { LOAD_SCATTERED, LOAD_SEQUENTIAL, LOAD_KINDS };

/* One read, or one batch of small files. Times are in nanoseconds. */
struct sample {
    uint64_t start;
    uint64_t end;
    uint64_t cpu_time;  /* that its thread has used since its last sample */
    uint64_t wait_time; /* that it spent blocked */
    size_t in_flight;   /* while it ran, itself included */
    uint64_t work;
    bool is_first; /* of a large file, so a disk had to seek for it */
};

/* The samples that began since the last decision. */
struct period {
    uint64_t start;
    size_t count;
    size_t waits; /* how many of them waited */
    uint64_t work;
    uint64_t cpu_time;
    uint64_t busy_time;   /* the sum of their durations */
    uint64_t wait_time;   /* the part of that which they spent blocked */
    uint64_t later_wait;  /* the same, without the first reads of files */
    uint64_t shared_time; /* their durations, each divided among those in flight */
};

struct depth {
    size_t now;
    enum load load;
    size_t devices;  /* so up to this many reads at once make no disk seek */
    bool is_waiting; /* reads spend much of their time blocked */
    struct period period;

    size_t before_trial; /* or 0, if `now` is settled */
    double rate_before;  /* work a nanosecond, averaged over some periods; or 0 */
    bool tries_fewer;    /* the way that the next trial goes */
    size_t descents;     /* how many series of trials of fewer have begun */
    uint64_t rest;       /* from a trial that fails to the next */
    uint64_t next_trial;

    double rate_of_one; /* at a depth of one; or 0 */

    uint64_t start;       /* when the first sample began */
    uint64_t first_reads; /* of files: how many, and their waits in all */
    uint64_t first_wait;
};

void depth_init(struct depth *depth, enum load load);

/* Returns whether there is now enough to decide on. */
bool depth_add(struct depth *depth, struct sample sample);

/* Sets `now`, from 1 to `most`. */
void depth_decide(struct depth *depth, uint64_t time, size_t cpus, size_t most);

#endif
