/* Checksum values, and their text: hex, base64, and S3's `base64-N` and `hex-N`. */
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
    bool is_labelled;                /* so its algorithm is no guess */
    bool is_etag;                    /* so it may be no MD5 at all */
};

struct digest_text {
    char text[2 * (size_t)DIGEST_MAX_BYTES + sizeof "-10000"];
};

struct digest digest_of_crc(const struct algorithm *algorithm, uint64_t crc);
uint64_t digest_to_crc(const struct digest *digest);
bool digest_equals(const struct digest *a, const struct digest *b);

/* A value of parts has only one encoding. */
struct digest_text digest_format(const struct digest *digest, enum encoding encoding);

/* Reads exactly `length` bytes as a value of `algorithm`. */
bool digest_parse(const char *text, size_t length, const struct algorithm *algorithm,
                  struct digest *digest);

#endif
