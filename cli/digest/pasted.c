/* Labels, quotes and prefixes around a value. */
#include "digest/pasted.h"

#include "base/macros.h"
#include "base/text.h"

#include <strings.h>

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

const struct algorithm *pasted_label(const char *label, size_t length)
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

bool pasted_prefers(const struct algorithm *a, const struct algorithm *b)
{
    if (!b || a->is_crc != b->is_crc)
        return !b || a->is_crc;
    return a < b;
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
 * null, for the best algorithm there. It fails if there are two. An ETag yields to any other value.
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
            has_value ? pasted_label(label.text, label.length) : NULL;
        const struct span word = algorithm ? take_word(&rest, SEPARATORS) : (struct span){0};
        if (!algorithm || (wanted && algorithm != wanted) ||
            (best && !is_etag && spells(label, "etag")))
            continue;
        if (pasted_prefers(algorithm, best) || (is_etag && !spells(label, "etag"))) {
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

bool pasted_parse_as(const char *text, size_t length, const struct algorithm *algorithm,
                     struct digest *digest)
{
    const struct span span = {text, length};
    return parse_bare(span, algorithm, digest) || parse_labelled(span, algorithm, digest);
}

bool pasted_parse(const char *text, size_t length, struct digest *digest)
{
    const struct span span = {text, length};
    return parse_bare(span, ALGORITHM_CRC32C, digest) ||
           (parse_bare(span, ALGORITHM_CRC64NVME, digest) && digest->encoding == ENCODING_BASE64) ||
           (parse_bare(span, ALGORITHM_MD5, digest) && digest->is_etag) ||
           parse_labelled(span, NULL, digest);
}
