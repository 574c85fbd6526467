/* How two stored values compare, with no data to ask. */
#ifndef DIGEST_AGREEMENT_H
#define DIGEST_AGREEMENT_H

#include "digest/value.h"

/*
 * In rising order of weight. If two entries have several values to compare, the greatest finding
 * stands, so one difference outweighs any agreement.
 */
enum agreement {
    NOTHING_IN_COMMON,
    MAY_DIFFER, /* they differ, but perhaps only because their part sizes do */
    AGREES,
    DIFFERS,
};

/* Compares two values. Each is left in the form in which it was compared, for messages to show. */
enum agreement agreement_of(struct digest *a, struct digest *b);

#endif
