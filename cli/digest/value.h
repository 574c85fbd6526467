/* Checksum values, and their text: hex, base64, S3's `VALUE-N`, and the forms that people paste. */
#ifndef DIGEST_VALUE_H
#define DIGEST_VALUE_H

#include "digest/algorithm.h"

/* S3's limit. */
enum { DIGEST_MAX_PARTS = 10000 };

enum encoding { ENCODING_HEX, ENCODING_BASE64 };

struct digest {
    const struct algorithm *algorithm;
    uint32_t parts;                  /* of a multipart value; 0 for a plain one */
    enum encoding encoding;          /* as it was read */
    bool is_labelled;                /* something named its algorithm, such as a tag */
    bool is_etag;                    /* so it may be no MD5 at all */
    bool may_lack_count;             /* it looks plain, but the object has parts */
    uint8_t bytes[DIGEST_MAX_BYTES]; /* big-endian */
};

/* What a list, or --expect, says of a file's bytes. Zeroed, it says nothing. */
struct object {
    struct digest digest; /* with no algorithm if there is no usable value */
    uint64_t size;
    uint64_t part_size;  /* if its parts are even */
    uint64_t *part_ends; /* if they are not */
    uint32_t part_count;
    bool has_size;
    bool is_gzipped; /* the size and the value are those of the compressed bytes */
};

struct digest_text {
    char text[2 * (size_t)DIGEST_MAX_BYTES + sizeof "-10000"];
};

struct digest digest_of_crc(const struct algorithm *algorithm, uint64_t crc);
uint64_t digest_to_crc(const struct digest *digest);
bool digest_equals(const struct digest *a, const struct digest *b);

/* Whether it is bare hex, whose algorithm was taken from its width or from -a. */
static inline bool digest_is_guessed(const struct digest *digest)
{
    return digest->encoding == ENCODING_HEX && !digest->is_etag && !digest->is_labelled;
}

/* Whether it may as well be an MD5 as an XXH128, unless -a says which. */
static inline bool digest_is_ambiguous(const struct digest *digest)
{
    return digest->algorithm->size == algorithm_md5.size && !digest->is_etag &&
           !digest->is_labelled;
}

/* Returns the length of the text, which is padded to a multiple of 4 and has no NUL. */
size_t bytes_to_text(const uint8_t *bytes, size_t size, enum encoding encoding, char *text);

/* A multipart value has only one encoding, whichever is asked for. */
struct digest_text digest_format(const struct digest *digest, enum encoding encoding);

/* Reads exactly `length` bytes as a value of `algorithm`. */
bool digest_parse(const char *text, size_t length, const struct algorithm *algorithm,
                  struct digest *digest);

/* Reads a value of `algorithm` as people paste it: in quotes, after `0x`, or with a label. */
bool digest_parse_pasted(const char *text, size_t length, const struct algorithm *algorithm,
                         struct digest *digest);

/*
 * The same for a value whose form tells its algorithm. Four bytes are CRC-32C, eight in base64 are
 * CRC-64/NVME, sixteen are MD5, and more are SHA. Of several labelled values, it takes the fastest.
 */
bool digest_recognise(const char *text, size_t length, struct digest *digest);

/* Reads a CRC or an xxHash of up to 64 bits, whose leading zeros printf's %x has dropped. */
bool digest_parse_short(const char *text, size_t length, const struct algorithm *algorithm,
                        struct digest *digest);

/* The algorithm that a header or a JSON field holds, going by its name; or null. */
const struct algorithm *digest_label(const char *label, size_t length);

#endif
