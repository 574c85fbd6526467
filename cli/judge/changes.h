/* For --update: the verdict on a file that has changed or moved. update/ finds the facts. */
#ifndef JUDGE_CHANGES_H
#define JUDGE_CHANGES_H

#include "job/job.h"

/* Whether a file that lacks its sum has a size and a time that an edit would explain. */
bool judge_looks_edited(const struct job *job);

/*
 * Takes judge_job()'s mismatch. The verdict is OUTCOME_MODIFIED if --accept lets the sum be
 * replaced. `has_spoilt_twin` if the file looks like a rotten version of another entry's.
 */
struct verdict judge_change(const struct settings *settings, const struct job *job,
                            struct verdict mismatch, bool has_spoilt_twin);

/* Takes judge_job()'s match, of a file whose name has changed only in letter case. */
struct verdict judge_new_case(struct verdict match, const char *old_name);

/* A new file, and one entry of the name that it seems to have had. */
struct move_facts {
    const char *name;
    const char *old_name;
    const struct digest *old_value;
    const struct digest *value; /* null if the file was not hashed in that entry's way */
    enum stamp_evidence stamp;
    bool is_same;   /* the two values are equal */
    bool is_rotten; /* the file has none of that name's sums */
};

/* The verdict is OUTCOME_MOVED, OUTCOME_MISMATCHED or, under --accept=all, OUTCOME_MODIFIED. */
struct verdict judge_move(const struct settings *settings, const struct move_facts *move);

#endif
