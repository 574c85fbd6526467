/* Comparing times across file systems. */
#include "base/stamp.h"

#include "base/clock.h"
#include "base/features.h"
#include "base/macros.h"

#include <errno.h>

#define BILLION INT64_C(1000000000)

/*
 * The steps, in nanoseconds, to which a copy may have rounded a file's time. After 1, they are
 * those of NTFS and SMB; utimes(); Java; exFAT; tar and SFTP; and FAT and zip.
 */
static const int64_t precisions[] = {1, 100, 1000, 1000000, 10000000, BILLION, 2 * BILLION};

struct stamp stamp_of(const struct stat *status)
{
    const struct timespec time = MODIFICATION_TIME(status);
    return (struct stamp){(uint64_t)status->st_size, time.tv_sec, (uint32_t)time.tv_nsec, true};
}

int stamp_compare(struct stamp a, struct stamp b)
{
    if (a.size != b.size)
        return ORDER(a.size, b.size);
    return a.seconds != b.seconds ? ORDER(a.seconds, b.seconds)
                                  : ORDER(a.nanoseconds, b.nanoseconds);
}

bool stamp_equals(struct stamp a, struct stamp b)
{
    return a.is_set && b.is_set && stamp_compare(a, b) == 0;
}

static bool is_multiple(struct stamp stamp, int64_t precision)
{
    return (stamp.seconds % 2 * BILLION + stamp.nanoseconds) % precision == 0;
}

/*
 * Two times match if one could be the other, rounded to some precision. Tools round either up or
 * down, so both count.
 */
bool stamp_matches(struct stamp a, struct stamp b)
{
    const struct stamp early = stamp_compare(a, b) < 0 ? a : b;
    const struct stamp late = stamp_compare(a, b) < 0 ? b : a;
    const uint64_t seconds = (uint64_t)late.seconds - (uint64_t)early.seconds;
    if (!a.is_set || !b.is_set || a.size != b.size || seconds > 2)
        return false;
    const int64_t gap = (int64_t)seconds * BILLION + late.nanoseconds - early.nanoseconds;
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        if (gap < precisions[i] && (is_multiple(a, precisions[i]) || is_multiple(b, precisions[i])))
            return true;
    }
    return false;
}

bool stamp_vouches(struct stamp listed, struct stamp found)
{
    return listed.nanoseconds == 0 && found.nanoseconds == 0 ? stamp_equals(listed, found)
                                                             : stamp_matches(listed, found);
}

/*
 * File times come from a clock that advances in ticks, so an edit within the same tick leaves the
 * time as it was. A time in whole milliseconds may be from a file system whose step is as long as
 * two seconds.
 */
void stamp_await_next(struct stamp stamp)
{
    const uint64_t span =
        20 * MILLISECOND + (stamp.nanoseconds % MILLISECOND == 0 ? 2 * SECOND : 0);
    const uint64_t wait =
        (uint64_t)stamp.seconds * SECOND + stamp.nanoseconds + span - clock_read(CLOCK_REALTIME);
    struct timespec rest = {(time_t)(wait / SECOND), (long)(wait % SECOND)};
    /*
     * If that moment has passed, `wait` has wrapped round to a huge number. A time far in the
     * future gives one too, and neither is waited for.
     */
    while (wait <= 2 * span && nanosleep(&rest, &rest) != 0 && errno == EINTR)
        continue;
}

bool stamp_earliest_match(struct stamp stamp, size_t index, struct stamp *earliest)
{
    if (index == COUNT_OF(precisions) || stamp.seconds < INT64_MIN + 2)
        return false;
    const int64_t precision = precisions[index];
    const int64_t past = ((stamp.seconds & 1) * BILLION + stamp.nanoseconds) % precision;
    /* This counts from two seconds before the stamp, so that it can't be negative. */
    const int64_t nanoseconds = 2 * BILLION + stamp.nanoseconds - (past > 0 ? past : precision - 1);
    *earliest = (struct stamp){stamp.size, stamp.seconds - 2 + nanoseconds / BILLION,
                               (uint32_t)(nanoseconds % BILLION), true};
    return true;
}
