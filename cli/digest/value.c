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

size_t bytes_to_text(const uint8_t *bytes, size_t size, enum encoding encoding, char *text)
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
    /* These are base64's spare bits. If they were ignored, a mistyped last digit could pass. */
    return pending == 0;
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

/* ---- Values as people paste them, with labels, quotes and prefixes */

#define SEPARATORS ",: \t\r\n"

/* Bytes that need not end in a NUL. */
struct span {
    const char *text;
    size_t length;
};

static bool skip_prefix(struct span *span, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (span->length < length || strncasecmp(span->text, prefix, length) != 0)
        return false;
    *span = (struct span){span->text + length, span->length - length};
    return true;
}

static bool spells(struct span span, const char *word)
{
    return skip_prefix(&span, word) && span.length == 0;
}

static struct span trim(struct span span, const char *unwanted)
{
    while (span.length > 0 && strchr(unwanted, span.text[span.length - 1]))
        span.length--;
    while (span.length > 0 && strchr(unwanted, span.text[0]))
        span = (struct span){span.text + 1, span.length - 1};
    return span;
}

const struct algorithm *digest_label(const char *label, size_t length)
{
    static const char *const aliases[][2] = {{"etag", "md5"},           {"content-md5", "md5"},
                                             {"md5_hash", "md5"},       {"md5Hash", "md5"},
                                             {"crc32c_hash", "crc32c"}, {"xxhash64", "xxh64"},
                                             {"xxhash3", "xxh3"},       {"xxhash128", "xxh128"}};
    struct span span = {label, length};
    if (!skip_prefix(&span, "x-amz-checksum-"))
        skip_prefix(&span, "Checksum");
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (spells(span, aliases[i][0]))
            return algorithm_named(aliases[i][1], strlen(aliases[i][1]));
    }
    return algorithm_named(span.text, span.length);
}

/* The aws CLI prints an ETag with its quotes, and as JSON with escaped ones too. */
static bool parse_bare(struct span span, const struct algorithm *algorithm, struct digest *digest)
{
    span = trim(span, TEXT_BLANKS "\r\n");
    const bool is_quoted = span.length > 0 && span.text[0] == '"';
    span = is_quoted ? trim(span, "\"\\") : span;
    if (digest_parse(span.text, span.length, algorithm, digest)) {
        digest->is_etag |=
            is_quoted && algorithm->parts == PARTS_ETAG && digest->encoding == ENCODING_HEX;
        return true;
    }
    return (skip_prefix(&span, "0x") || skip_prefix(&span, algorithm->prefix)) &&
           digest_parse(span.text, span.length, algorithm, digest) &&
           digest->encoding == ENCODING_HEX;
}

/* Takes the next run of bytes that are none of `ends`, after any separators. */
static struct span take_word(struct span *rest, const char *ends)
{
    *rest = trim(*rest, SEPARATORS);
    struct span word = {rest->text, 0};
    while (word.length < rest->length && !strchr(ends, word.text[word.length]))
        word.length++;
    *rest = (struct span){word.text + word.length, rest->length - word.length};
    return word;
}

/*
 * Finds `name=VALUE`, `name: VALUE`, or RFC 9530's `name=:VALUE:`, for `wanted` or, if that is
 * null, for the fastest algorithm there. It fails if that algorithm has two values. An ETag is
 * used only if there is nothing else.
 */
static bool parse_labelled(struct span rest, const struct algorithm *wanted, struct digest *digest)
{
    const struct algorithm *best = NULL;
    struct span value = {0};
    size_t count = 0;
    bool is_etag = false;
    while (rest.length > 0) {
        const struct span label = take_word(&rest, SEPARATORS "=");
        const bool has_value = skip_prefix(&rest, "=") || skip_prefix(&rest, ":");
        const struct algorithm *algorithm =
            has_value ? digest_label(label.text, label.length) : NULL;
        const struct span word = algorithm ? take_word(&rest, SEPARATORS) : (struct span){0};
        if (!algorithm || (wanted && algorithm != wanted) ||
            (best && !is_etag && spells(label, "etag")))
            continue;
        if (algorithm_is_better(algorithm, best) || (is_etag && !spells(label, "etag"))) {
            best = algorithm;
            value = word;
            count = 0;
            is_etag = spells(label, "etag");
        }
        count += algorithm == best;
    }
    if (count != 1 || !parse_bare(value, best, digest))
        return false;
    digest->is_etag |= is_etag;
    digest->is_labelled = true;
    return true;
}

bool digest_parse_pasted(const char *text, size_t length, const struct algorithm *algorithm,
                         struct digest *digest)
{
    const struct span span = {text, length};
    return parse_bare(span, algorithm, digest) || parse_labelled(span, algorithm, digest);
}

bool digest_recognise(const char *text, size_t length, struct digest *digest)
{
    const struct span span = {text, length};
    bool is_found =
        parse_bare(span, &algorithm_crc32c, digest) ||
        (parse_bare(span, &algorithm_crc64nvme, digest) && digest->encoding == ENCODING_BASE64);
    for (size_t i = 0; i < ALGORITHM_COUNT && !is_found; i++)
        is_found = algorithms[i]->is_in_coreutils && parse_bare(span, algorithms[i], digest);
    return is_found || parse_labelled(span, NULL, digest);
}

bool digest_parse_short(const char *text, size_t length, const struct algorithm *algorithm,
                        struct digest *digest)
{
    char padded[] = "0000000000000000";
    struct span span = {text, length};
    skip_prefix(&span, "0x");
    const size_t width = 2 * algorithm->size;
    if (span.length == 0 || span.length >= width || width > strlen(padded))
        return false;
    memcpy(padded + width - span.length, span.text, span.length);
    *digest = (struct digest){.algorithm = algorithm};
    return decode(padded, width, ENCODING_HEX, digest);
}
