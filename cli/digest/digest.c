/* Digests to and from text. */
#include "digest/digest.h"

#include "base/macros.h"
#include "base/size.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

struct digest digest_of_crc(const struct algorithm *algorithm, uint64_t crc)
{
    struct digest digest = {.algorithm = algorithm};
    for (size_t i = algorithm->size; i-- > 0; crc >>= 8)
        digest.bytes[i] = (uint8_t)crc;
    return digest;
}

uint64_t digest_to_crc(const struct digest *digest)
{
    uint64_t crc = 0;
    for (size_t i = 0; i < digest->algorithm->size; i++)
        crc = crc << 8 | digest->bytes[i];
    return crc;
}

bool digest_equals(const struct digest *a, const struct digest *b)
{
    return a->algorithm == b->algorithm && a->parts == b->parts &&
           memcmp(a->bytes, b->bytes, a->algorithm->size) == 0;
}

/* Both encodings cut the bytes into digits of a few bits, and pad the text to a multiple of 4. */
static const struct radix {
    size_t bits;
    const char *digits;
} radixes[] = {[ENCODING_HEX] = {4, TEXT_HEX_DIGITS}, [ENCODING_BASE64] = {6, TEXT_BASE64_DIGITS}};

static size_t digit_count(size_t size, enum encoding encoding)
{
    return (8 * size + radixes[encoding].bits - 1) / radixes[encoding].bits;
}

static size_t padded_length(size_t size, enum encoding encoding)
{
    return (digit_count(size, encoding) + 3) / 4 * 4;
}

static size_t encode(const uint8_t *bytes, size_t size, enum encoding encoding, char *text)
{
    const struct radix *radix = &radixes[encoding];
    const size_t length = padded_length(size, encoding);
    memset(text, '=', length);
    for (size_t bit = 0; bit < 8 * size; bit += radix->bits) {
        const size_t at = bit / 8;
        const uint32_t pair = (uint32_t)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0U);
        *text++ = radix->digits[(pair << bit % 8 & 0xffff) >> (16 - radix->bits)];
    }
    return length;
}

static enum encoding encoding_of_parts(const struct algorithm *algorithm)
{
    return algorithm->parts == PARTS_ETAG ? ENCODING_HEX : ENCODING_BASE64;
}

struct digest_text digest_format(const struct digest *digest, enum encoding encoding)
{
    struct digest_text result = {0};
    const size_t length =
        encode(digest->bytes, digest->algorithm->size,
               digest->parts > 0 ? encoding_of_parts(digest->algorithm) : encoding, result.text);
    if (digest->parts > 0)
        (void)snprintf(result.text + length, sizeof result.text - length, "-%" PRIu32,
                       digest->parts);
    return result;
}

static bool digit_value(char digit, enum encoding encoding, uint32_t *value)
{
    if (encoding == ENCODING_HEX && digit >= 'A' && digit <= 'F')
        digit = (char)(digit - 'A' + 'a');
    const char *digits = radixes[encoding].digits;
    const char *found = memchr(digits, digit, (size_t)1 << radixes[encoding].bits);
    if (found)
        *value = (uint32_t)(found - digits);
    return found != NULL;
}

static bool decode(const char *text, size_t length, enum encoding encoding, struct digest *digest)
{
    const size_t size = digest->algorithm->size;
    const size_t digits = digit_count(size, encoding);
    if (length != padded_length(size, encoding) ||
        strncmp(text + digits, "==", length - digits) != 0)
        return false;

    uint8_t *next = digest->bytes;
    uint32_t pending = 0;
    size_t pending_bits = 0;
    for (size_t i = 0; i < digits; i++) {
        uint32_t value;
        if (!digit_value(text[i], encoding, &value))
            return false;
        pending = pending << radixes[encoding].bits | value;
        pending_bits += radixes[encoding].bits;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            *next++ = (uint8_t)(pending >> pending_bits);
            pending &= (1U << pending_bits) - 1;
        }
    }
    digest->encoding = encoding;
    return pending == 0; /* base64's spare bits: if ignored, a mistyped last digit could pass */
}

static bool parse_part_count(const char *text, const char *end, uint32_t *parts)
{
    uint64_t count;
    if (size_scan(text, UNITS_NONE, &count) != end || count < 1 || count > DIGEST_MAX_PARTS)
        return false;
    *parts = (uint32_t)count;
    return true;
}

bool digest_parse(const char *text, size_t length, const struct algorithm *algorithm,
                  struct digest *digest)
{
    *digest = (struct digest){.algorithm = algorithm};
    const char *dash = memchr(text, '-', length);
    digest->is_etag = dash && algorithm->parts == PARTS_ETAG;
    if (dash)
        return algorithm->parts != PARTS_NONE &&
               decode(text, (size_t)(dash - text), encoding_of_parts(algorithm), digest) &&
               parse_part_count(dash + 1, text + length, &digest->parts);
    return decode(text, length, ENCODING_HEX, digest) ||
           decode(text, length, ENCODING_BASE64, digest);
}
