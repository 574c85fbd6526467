/* Two values are first brought to one algorithm and count of parts, as far as they can be. */
#include "digest/agreement.h"

#include "digest/candidate.h"

/* The value for an upload in one part is the hash of the whole value. */
static void make_one_part(struct digest *digest)
{
    if (algorithm_load(digest->algorithm))
        return;
    *digest = trial_hash(digest->algorithm, digest->bytes, digest->algorithm->size);
    digest->parts = 1;
}

static void bring_in_line(struct digest *digest, const struct digest *other)
{
    if (digest->alternatives & algorithm_bit(other->algorithm))
        digest->algorithm = other->algorithm;
    if (digest->may_lack_count)
        digest->parts = other->parts;
    else if (digest->algorithm == other->algorithm && digest->parts == 0 && other->parts == 1)
        make_one_part(digest);
}

enum agreement agreement_of(struct digest *a, struct digest *b)
{
    const bool may_lack_count = a->may_lack_count || b->may_lack_count;
    bring_in_line(a, b);
    bring_in_line(b, a);
    if (digest_equals(a, b))
        return AGREES;
    if (a->algorithm != b->algorithm || a->parts != b->parts || may_lack_count)
        return NOTHING_IN_COMMON;
    return a->parts > 1 ? MAY_DIFFER : DIFFERS;
}
