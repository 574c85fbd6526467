/* Recognises lists of other kinds, to say what to run instead. */
#include "base/text.h"
#include "manifest/dialects.h"

#define USE(what, command) what "; check it with " command
#define YAML_HINT(name)                                                                            \
    "gcloud's YAML; run it with --format=json, or --format='value(crc32c_hash," name ")'"

static const struct foreign_hash {
    const char *tag;
    size_t hex_digits;
    const char *hint;
} hashes[] = {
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
    {"crc32c_hash:", YAML_HINT("name")},
    {"digest_format:", YAML_HINT("url")}, /* from `gcloud storage hash` */
};

static bool is_tagged(const char *text, const struct foreign_hash *hash)
{
    return text_starts_with(text, hash->tag) && strchr(text, '(') &&
           strchr(" (", text[strlen(hash->tag)]);
}

static bool has_json_field(const char *text)
{
    static const char *const fields[] = {
        "\"Key\":", "\"crc32c_hash\":", "\"crc32c\":", "\"Hashes\":"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (strstr(text, fields[i]))
            return true;
    }
    return false;
}

bool hint_is_object(const char *text)
{
    return has_json_field(text) || text_starts_with(text, marks[0].mark);
}

const char *hint_for(const char *text)
{
    text += text_leading_blanks(text);
    text += *text == '\\';
    const size_t digits = strspn(text, TEXT_HEX_DIGITS);
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        if (digits == hashes[i].hex_digits || is_tagged(text, &hashes[i]))
            return hashes[i].hint;
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_starts_with(text, marks[i].mark))
            return marks[i].hint;
    }
    return has_json_field(text) ? "JSON with other text before it; remove that" : NULL;
}

bool object_is_folder(const char *name, const struct object *object)
{
    const size_t length = text_trimmed_length(name); /* an editor may have added blanks */
    if (name[0] != '\0' && !(length > 0 && name[length - 1] == '/') &&
        !text_ends_with(name, "_$folder$"))
        return false;
    const struct digest *digest = &object->digest;
    if (object->has_size || !digest->algorithm)
        return object->size == 0;
    return digest->algorithm->is_crc && digest->parts == 0 && digest_to_crc(digest) == 0;
}

const char *object_without_bucket(const char *name)
{
    if (!text_starts_with(name, "gs://") && !text_starts_with(name, "s3://"))
        return name;
    name += strlen("gs://");
    name += strcspn(name, "/");
    return name + (*name == '/');
}
