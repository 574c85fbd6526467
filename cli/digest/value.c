/* Values to and from text. */
#include "digest/value.h"

#include "base/macros.h"
#include "base/size.h"
#include "base/text.h"

#include <ctype.h>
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

bool digests_add(struct digests *digests, const struct digest *digest)
{
    if (digests->count == COUNT_OF(digests->items))
        return false;
    digests->items[digests->count++] = *digest;
    return true;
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

size_t digest_width(size_t size, enum encoding encoding)
{
    return (digit_count(size, encoding) + 3) / 4 * 4;
}

size_t bytes_to_text(const uint8_t *bytes, size_t size, enum encoding encoding, char *text)
{
    const struct radix *radix = &radixes[encoding];
    const size_t length = digest_width(size, encoding);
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
    const size_t length = bytes_to_text(
        digest->bytes, digest->algorithm->size,
        digest->parts > 0 ? encoding_of_parts(digest->algorithm) : encoding, result.text);
    if (digest->parts > 0)
        (void)snprintf(result.text + length, sizeof result.text - length, "-%" PRIu32,
                       digest->parts);
    return result;
}

static bool digit_value(char digit, enum encoding encoding, uint32_t *value)
{
    if (encoding == ENCODING_HEX) {
        *value = (uint32_t)(digit & 0xf) + (digit > '9' ? 9 : 0);
        return isxdigit((uint8_t)digit);
    }
    /* The alphabet for URLs has these two in place of the last two. */
    const char *digits = radixes[encoding].digits;
    const char *found = memchr(digits,
                               digit == '-'   ? '+'
                               : digit == '_' ? '/'
                                              : digit,
                               (size_t)1 << radixes[encoding].bits);
    if (found)
        *value = (uint32_t)(found - digits);
    return found != NULL;
}

/* Returns how many bytes the text holds, or 0 if it is not in this encoding. */
static size_t decode(const char *text, size_t length, enum encoding encoding, struct digest *digest)
{
    size_t digits = length;
    while (digits > 0 && text[digits - 1] == '=')
        digits--;
    const size_t size = digits * radixes[encoding].bits / 8;
    if (size > DIGEST_MAX_BYTES || digits != digit_count(size, encoding) ||
        length != digest_width(size, encoding))
        return 0;

    uint8_t *next = digest->bytes;
    uint32_t pending = 0;
    size_t pending_bits = 0;
    for (size_t i = 0; i < digits; i++) {
        uint32_t value = 0;
        if (!digit_value(text[i], encoding, &value))
            return 0;
        pending = pending << radixes[encoding].bits | value;
        pending_bits += radixes[encoding].bits;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            *next++ = (uint8_t)(pending >> pending_bits);
            pending &= (1U << pending_bits) - 1;
        }
    }
    digest->encoding = encoding;
    /* These are base64's spare bits. If they were ignored, a mistyped last digit could pass. */
    return pending == 0 ? size : 0;
}

/*
 * Tries hex, and then base64. SHA-384 in base64 is as wide as SHA-256 in hex, so text that is valid
 * as both is taken for hex.
 */
static algorithm_set decode_plain(const char *text, size_t length, algorithm_set allowed,
                                  struct digest *digest)
{
    const algorithm_set as_hex =
        allowed & algorithms_of_size(decode(text, length, ENCODING_HEX, digest));
    /* A line of dashes or underscores is valid base64 for URLs, but is only decoration. */
    if (as_hex != 0 || (length > 0 && strspn(text, "-_") >= length))
        return as_hex;
    return allowed & algorithms_of_size(decode(text, length, ENCODING_BASE64, digest));
}

static algorithm_set decode_multipart(const char *text, size_t length, algorithm_set allowed,
                                      struct digest *digest)
{
    size_t start = length;
    while (start > 0 && isdigit((uint8_t)text[start - 1]))
        start--;
    uint64_t count;
    if (start == 0 || text[start - 1] != '-' ||
        size_scan(text + start, UNITS_NONE, &count) != text + length || count < 1 ||
        count > DIGEST_MAX_PARTS)
        return 0;
    algorithm_set possible = 0;
    algorithm_set rest = decode_plain(text, start - 1, allowed, digest);
    for (const struct algorithm *each; (each = algorithm_take(&rest));) {
        if (each->parts == PARTS_ETAG ||
            (each->parts == PARTS_COMPOSITE && digest->encoding == ENCODING_BASE64))
            possible |= algorithm_bit(each);
    }
    digest->parts = (uint32_t)count;
    digest->is_etag = digest->encoding == ENCODING_HEX;
    return possible;
}

static algorithm_set decode_among(const char *text, size_t length, algorithm_set allowed,
                                  struct digest *digest)
{
    *digest = (struct digest){0};
    const algorithm_set plain = decode_plain(text, length, allowed, digest);
    return plain != 0 ? plain : decode_multipart(text, length, allowed, digest);
}

algorithm_set digest_decode(const char *text, size_t length, struct digest *digest)
{
    return decode_among(text, length, ~(algorithm_set)0, digest);
}

bool digest_parse(const char *text, size_t length, const struct algorithm *algorithm,
                  struct digest *digest)
{
    const algorithm_set possible = decode_among(text, length, algorithm_bit(algorithm), digest);
    digest->algorithm = algorithm;
    digest->is_labelled = true;
    return possible != 0;
}
