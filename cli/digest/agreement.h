/* How two stored values compare, with no data to ask. */
#ifndef DIGEST_AGREEMENT_H
#define DIGEST_AGREEMENT_H

#include "digest/value.h"

/* Of several findings, the later in this list counts. */
enum agreement {
    NOTHING_IN_COMMON,
    MAY_DIFFER, /* unless another value agrees, as the part size could be the cause */
    AGREES,
    DIFFERS,
};

/* This changes each value to the form in which it was compared. */
enum agreement agreement_of(struct digest *a, struct digest *b);

#endif
