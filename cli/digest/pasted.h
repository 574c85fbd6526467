/* Values as people paste them: quoted, after `0x` or in headers. Each shows its algorithm. */
#ifndef DIGEST_PASTED_H
#define DIGEST_PASTED_H

#include "digest/digest.h"

/* The value of `algorithm`, bare or labelled. Blanks and quotes around it don't count. */
bool pasted_parse_as(const char *text, size_t length, const struct algorithm *algorithm,
                     struct digest *digest);

/*
 * A value whose form tells its algorithm: of several labelled ones, the fastest. Four bytes are
 * CRC-32C, eight in base64 CRC-64/NVME, and sixteen in hex, with quotes or a count, an ETag.
 */
bool pasted_parse(const char *text, size_t length, struct digest *digest);

/* The algorithm that a header or a JSON field holds, by its name; or null. */
const struct algorithm *pasted_label(const char *label, size_t length);

/* Whether `a` is better to verify with than `b`, which may be null. */
bool pasted_prefers(const struct algorithm *a, const struct algorithm *b);

#endif
