/*
 * The verdicts of an update. No stamp can tell an edit from rot that was copied or touched, so a
 * change fails unless --accept allows it.
 */
#include "judge/changes.h"

#include "base/macros.h"

static bool is_time_zone_apart(struct stamp a, struct stamp b)
{
    enum { QUARTER_HOUR = 15 * 60, MOST_SECONDS = 14 * 60 * 60 };
    const uint64_t seconds =
        (uint64_t)MAX(a.seconds, b.seconds) - (uint64_t)MIN(a.seconds, b.seconds);
    return a.nanoseconds == b.nanoseconds && seconds % QUARTER_HOUR == 0 && seconds <= MOST_SECONDS;
}

/* Why another sum can't be taken for an edit, or null. */
static const char *why_no_edit(struct stamp before, struct stamp now)
{
    struct stamp uncut = now;
    uncut.size = before.size;
    if (!before.is_set)
        return "its sum differs, and it has no stamp to show an edit";
    if (stamp_matches(before, now))
        return stamp_vouches(before, now)
                   ? ROT_TEXT
                   : "the bytes changed, and the time by only the second that a copy can change it";
    if (now.size < before.size && stamp_matches(before, uncut))
        return "it was cut: it is shorter, while its time did not change";
    if (now.size == 0 && before.size > 0)
        return "it was emptied, as a crash or a full disk can leave a file";
    if (now.size == before.size && is_time_zone_apart(before, now))
        return "the bytes changed, while the time moved only as a change of time zone moves it on "
               "FAT";
    return NULL;
}

bool judge_looks_edited(const struct job *job)
{
    return !why_no_edit(job->request.stamp, job->result.stamp);
}

static struct verdict accepted(struct verdict verdict)
{
    verdict.outcome = OUTCOME_MODIFIED;
    verdict.cause = NO_ERROR;
    verdict.may_be_edit = false;
    return verdict;
}

struct verdict judge_change(const struct settings *settings, const struct job *job,
                            struct verdict mismatch, bool has_spoilt_twin)
{
    const char *why = why_no_edit(job->request.stamp, job->result.stamp);
    if (!why && has_spoilt_twin)
        why = "it has the time of another entry's file, which has left, but not "
              "its sum, as if that had moved here and rotted";
    mismatch.cause.reason = why;
    mismatch.may_be_edit = !why;
    const bool is_accepted =
        settings->accept == ACCEPT_ALL || (settings->accept == ACCEPT_EDITS && !why);
    return is_accepted ? accepted(mismatch) : mismatch;
}

struct verdict judge_new_case(struct verdict match, const char *old_name)
{
    match.outcome = OUTCOME_MOVED;
    match.old_name = old_name;
    return match;
}

struct verdict judge_move(const struct settings *settings, const struct move_facts *move)
{
    struct verdict verdict = {OUTCOME_MOVED,
                              move->name,
                              .old_name = move->old_name,
                              .expected = move->old_value,
                              .actual = move->value,
                              .stamp = move->stamp};
    if (move->is_same || (!move->value && !move->is_rotten))
        return verdict;
    verdict.outcome = OUTCOME_MISMATCHED;
    verdict.cause.reason =
        move->stamp == STAMP_SAME
            ? "it has moved, and " ROT_TEXT
            : "it seems to be a file that is gone, by its base name, but has another sum";
    return move->value && settings->accept == ACCEPT_ALL ? accepted(verdict) : verdict;
}
