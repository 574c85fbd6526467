/* Checksum values, and their text: hex, base64, and S3's `base64-N`. */
#ifndef DIGEST_DIGEST_H
#define DIGEST_DIGEST_H

#include "digest/algorithm.h"

/* S3's limit. */
enum { DIGEST_MAX_PARTS = 10000 };

enum encoding { ENCODING_HEX, ENCODING_BASE64 };

struct digest {
    const struct algorithm *algorithm;
    uint8_t bytes[DIGEST_MAX_BYTES]; /* big-endian */
    uint32_t parts;                  /* of an S3 composite; 0 for a plain value */
    enum encoding encoding;          /* as it was read */
};

struct digest_text {
    char text[2 * DIGEST_MAX_BYTES + 1];
};

struct digest digest_of_crc(const struct algorithm *algorithm, uint32_t crc);
uint32_t digest_to_crc(const struct digest *digest);
bool digest_equals(const struct digest *a, const struct digest *b);

/* A composite is always in base64. */
struct digest_text digest_format(const struct digest *digest, enum encoding encoding);

/* Reads exactly `length` bytes as a value of `algorithm`. */
bool digest_parse(const char *text, size_t length, const struct algorithm *algorithm,
                  struct digest *digest);

/* Also takes what people paste: blanks around it, `0x`, or a header such as `crc32c=…,md5=…`. */
bool digest_parse_pasted(const char *text, const struct algorithm *algorithm,
                         struct digest *digest);

#endif
