/* Recognises lists of other kinds, to say what to run instead. */
#include "base/text.h"
#include "manifest/dialects.h"

#define USE(what, command) what "; check it with " command
#define CRC64NVME_HINT "CRC64NVME, not CRC-32C; upload with --checksum-algorithm CRC32C to get that"
#define GCLOUD_HINT(format, name)                                                                  \
    "gcloud's " format "; run it with --format='value(crc32c_hash," name ")' instead"

static const struct foreign_hash {
    const char *tag;
    size_t hex_digits;
    const char *hint;
} hashes[] = {
    {"MD5", 32, USE("an MD5 list", "md5sum -c")},
    {"SHA1", 40, USE("a SHA-1 list", "sha1sum -c")},
    {"SHA224", 56, USE("a SHA-224 list", "sha224sum -c")},
    {"SHA256", 64, USE("a SHA-256 list", "sha256sum -c")},
    {"SHA2-256", 64, USE("a SHA-256 list", "sha256sum -c")},
    {"SHA384", 96, USE("a SHA-384 list", "sha384sum -c")},
    {"SHA512", 128, USE("a SHA-512 list", "sha512sum -c")},
    {"SHA2-512", 128, USE("a SHA-512 list", "sha512sum -c")},
};

static const struct {
    const char *mark;
    const char *hint;
} marks[] = {
    {"\"crc32c_hash\":", GCLOUD_HINT("JSON", "name")},
    {"crc32c_hash:", GCLOUD_HINT("YAML", "name")},
    {"digest_format:", GCLOUD_HINT("YAML", "url")}, /* from `gcloud storage hash` */
    {"CRC64NVME", CRC64NVME_HINT},
    {"\"ChecksumCRC64NVME\":", CRC64NVME_HINT},
};

static bool ends_in_hex_word(const char *text, size_t digits)
{
    const char *space = strrchr(text, ' ');
    return space && strlen(space + 1) == digits && text_is_made_of(space + 1, TEXT_HEX_DIGITS);
}

static bool is_tagged(const char *text, const struct foreign_hash *hash)
{
    return text_starts_with(text, hash->tag) && strchr(text, '(') &&
           strchr(" (", text[strlen(hash->tag)]);
}

/* Eight bytes of base64. */
static bool starts_with_crc64(const char *text)
{
    enum { DIGITS = 11 };
    return strspn(text, TEXT_BASE64_DIGITS) == DIGITS && text[DIGITS] == '=';
}

const char *hint_for(const char *text)
{
    text += text_leading_blanks(text);
    text += *text == '\\';
    const size_t digits = strspn(text, TEXT_HEX_DIGITS);
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        /* Untagged, MD5 is taken for XXH128. */
        const bool is_untagged = digits == hashes[i].hex_digits && digits / 2 > WIDEST_VALUE_BYTES;
        if (is_untagged || is_tagged(text, &hashes[i]))
            return hashes[i].hint;
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_starts_with(text, marks[i].mark))
            return marks[i].hint;
    }
    if (starts_with_crc64(text))
        return CRC64NVME_HINT;
    if (ends_in_hex_word(text, 8) && !strchr(")=", strrchr(text, ' ')[-1]))
        return USE("an SFV list, of zlib's CRC-32", "cksfv -f or rhash -c");
    return NULL;
}
