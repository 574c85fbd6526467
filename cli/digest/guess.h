/* Values as people paste them, and the one rule for which algorithm a bare value is of. */
#ifndef DIGEST_GUESS_H
#define DIGEST_GUESS_H

#include "base/span.h"
#include "digest/value.h"

/* What there is to go by, apart from the value's own form. */
struct clues {
    algorithm_set chosen; /* by -a */
    algorithm_set named;  /* by the list's name */
    enum { IN_A_LIST, IN_AN_SFV, ON_THE_COMMAND_LINE } place;
    bool says_blake3; /* the list's name does */
};

/* Reads a bare value, which may be in quotes or after `0x`. */
bool guess_value(const char *text, size_t length, struct clues clues, struct digest *digest);

/* Whether a list with nothing else to go by would be read as holding this algorithm's values. */
bool guess_needs_no_tag(const struct algorithm *algorithm, enum encoding encoding);

#define BLAKE3_TEXT "its name says BLAKE3, which crc32c does not compute; use b3sum"
bool guess_is_blake3(struct clues clues, const struct digest *digest);

/* Reads a CRC or an xxHash whose leading zeros printf's %x has dropped. */
bool guess_short_value(const char *text, size_t length, struct clues clues, struct digest *digest);

/* Reads a bare value, or any number with labels, as in headers. It fails if one can't be read. */
bool guess_values(const char *text, size_t length, struct clues clues, struct digests *values);

/* Reads a value that is known to be of `algorithm`, and may be in quotes or after `0x`. */
bool guess_known_value(const char *text, size_t length, const struct algorithm *algorithm,
                       struct digest *digest);

/* The algorithm that a header or a JSON field holds, going by its name; or null. */
const struct algorithm *guess_label(const char *label, size_t length);

/* Whether a label names an algorithm that crc32c does not have, such as RMD160 or SHA3-384. */
bool guess_is_lacking(struct span label);

#endif
