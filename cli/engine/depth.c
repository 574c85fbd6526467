/*
 * The depth starts at one, which harms no storage. After each period we may try twice or half as
 * many reads, and keep the change only if the rate shows that it was worth it. If reads don't wait,
 * more of them than there are CPUs can't help. After a trial that fails we rest, for much longer
 * than the time that it lost, and then try the other way. So the depth follows a run from one kind
 * of storage to another.
 */
#include "engine/depth.h"

#include "base/clock.h"
#include "base/macros.h"

/* Shorter periods are mostly noise. The first may end early, as it only has to show no waiting. */
#define SHORTEST_PERIOD (4 * MILLISECOND)
#define FIRST_WORK (8 * DEPTH_WORK_OF_A_CALL)

/* Read-ahead makes some blocks instant and others slow, so it takes more of them. */
static const size_t fewest_samples[] = {[LOAD_SCATTERED] = 2, [LOAD_SEQUENTIAL] = 8};

#define SHORTEST_REST (20 * MILLISECOND)
#define LONGEST_REST (4 * SECOND)
/* So failed trials cost about 2% of a run at most. */
enum { REST_FOR_EACH_LOST = 50 };

/* Rates, as multiples of the one before the trial. */
#define WORTH_MORE 1.1
#define WORTH_MANY_MORE 1.6
#define NO_WORSE 0.97
#define FAR_WORSE 0.6

void depth_init(struct depth *depth, enum load load)
{
    *depth = (struct depth){.now = 1, .load = load, .devices = 1, .rest = SHORTEST_REST};
}

/* By Little's law, which holds even before all of a new depth's reads have ended. */
static double rate_of(const struct period *period)
{
    return (double)period->work / (double)(period->shared_time + 1);
}

bool depth_add(struct depth *depth, struct sample sample)
{
    struct period *period = &depth->period;
    const uint64_t length = sample.end - sample.start;
    if (depth->start == 0)
        depth->start = period->start = sample.start;
    period->cpu_time += sample.cpu_time;
    if (sample.start < period->start)
        return false;
    period->busy_time += length;
    period->wait_time += sample.wait_time;
    period->waits += sample.wait_time > 0;
    if (sample.is_first) {
        depth->first_reads++;
        depth->first_wait += sample.wait_time;
        return false;
    }
    period->count++;
    period->later_wait += sample.wait_time;
    period->work += sample.work;
    period->shared_time += length / sample.in_flight;

    const bool is_long = sample.end - period->start >= SHORTEST_PERIOD;
    if (depth->rate_before == 0 && !is_long)
        return period->work >= FIRST_WORK;
    if (is_long && depth->before_trial > 0 && rate_of(period) < FAR_WORSE * depth->rate_before)
        return period->count >= depth->now;
    return is_long && period->count >= MAX(depth->now, fewest_samples[depth->load]);
}

static void undo_trial(struct depth *depth, uint64_t time, double gain)
{
    const double lost = (double)(time - depth->period.start) * MAX(1 - gain, 0);
    depth->next_trial = time + MAX(depth->rest, (uint64_t)((double)REST_FOR_EACH_LOST * lost));
    depth->rest = MIN(2 * depth->rest, LONGEST_REST);
    depth->tries_fewer = depth->now > depth->before_trial;
    depth->now = depth->before_trial;
    depth->before_trial = 0;
}

/*
 * A second reader on a disk would make it seek at every turn, so even a trial is costly. We can
 * estimate a seek without one: it is how much longer a file's first block waits than its other
 * blocks. The trial waits until the run is long enough to bear that cost.
 */
static bool can_bear_seeks(const struct depth *depth, uint64_t time)
{
    const struct period *period = &depth->period;
    const uint64_t usual = period->later_wait / period->count;
    const uint64_t first = depth->first_wait / MAX(depth->first_reads, 1);
    const uint64_t seek = first - MIN(usual, first);
    return depth->now != depth->devices || time - depth->start >= REST_FOR_EACH_LOST * seek;
}

/*
 * Two readers on a disk are as slow as twenty, so halving alone would never find that out. Every
 * other descent therefore goes straight down to one.
 */
static size_t fewer_to_try(struct depth *depth, double gain)
{
    const bool is_new_descent = gain == 0;
    if (is_new_descent && depth->load == LOAD_SEQUENTIAL)
        depth->descents++;
    return depth->descents % 2 == 1 ? 1 : depth->now / 2;
}

/* `gain` is that of the trial that has just been kept, or 0. */
static size_t next_to_try(struct depth *depth, uint64_t time, double gain, size_t cpus, size_t most)
{
    /* Read-ahead can flatter a trial for a while, so keep comparing with the rate of one reader. */
    if (depth->load == LOAD_SEQUENTIAL && depth->now > 1 && depth->is_waiting &&
        rate_of(&depth->period) < FAR_WORSE * depth->rate_of_one) {
        depth->rate_of_one = 0;
        depth->tries_fewer = true;
        return 1;
    }
    const bool has_reached_end = depth->tries_fewer ? depth->now == 1 : depth->now >= most;
    if (gain > 0 && has_reached_end && depth->is_waiting)
        depth->next_trial = time + REST_FOR_EACH_LOST * (time - depth->period.start);
    if (time < depth->next_trial || !can_bear_seeks(depth, time))
        return depth->now;
    if (!depth->is_waiting)
        return cpus;
    depth->tries_fewer = depth->now > 1 && (depth->tries_fewer || depth->now >= most);
    if (depth->tries_fewer)
        return fewer_to_try(depth, gain);
    /* Small files make a disk seek anyway, so the first step can be a long one. */
    const bool is_promising =
        gain >= WORTH_MANY_MORE || (depth->now == 1 && depth->load == LOAD_SCATTERED);
    return MIN(depth->now * (is_promising ? 4 : 2), most);
}

/* A stall or two among many quick reads is more likely due to a busy machine than to storage. */
static bool has_waited(const struct period *period)
{
    return (double)period->wait_time > 0.4 * (double)period->busy_time &&
           (period->waits > 2 || period->count <= fewest_samples[LOAD_SEQUENTIAL] * period->waits);
}

void depth_decide(struct depth *depth, uint64_t time, size_t cpus, size_t most)
{
    const struct period *period = &depth->period;
    const bool has_spare_cpu =
        (double)period->cpu_time < 0.9 * (double)cpus * (double)(time - period->start);
    const double rate = rate_of(period);
    const bool is_trial = depth->before_trial > 0;
    const double gain = is_trial ? rate / depth->rate_before : 0;
    depth->is_waiting = has_waited(period);

    if (is_trial && depth->is_waiting &&
        gain < (depth->now > depth->before_trial ? WORTH_MORE : NO_WORSE)) {
        depth->rate_of_one = depth->now == 1 ? rate : depth->rate_of_one;
        undo_trial(depth, time, gain);
    } else {
        const size_t next = next_to_try(depth, time, gain, MIN(cpus, most),
                                        has_spare_cpu ? most : MIN(depth->now, most));
        depth->rest = is_trial ? SHORTEST_REST : depth->rest;
        depth->rate_before = is_trial || depth->rate_before == 0 || next < depth->now
                                 ? rate
                                 : (depth->rate_before + rate) / 2;
        depth->rate_of_one = depth->now == 1 ? depth->rate_before : depth->rate_of_one;
        depth->before_trial = next != depth->now ? depth->now : 0;
        depth->now = next;
    }
    depth->period = (struct period){.start = time};
}
