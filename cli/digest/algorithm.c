/* The algorithms that the command knows. */
#include "digest/algorithm.h"

#include "digest/md5.h"
#include "digest/xxhash.h"

#include <strings.h>

#ifdef HAVE_XXHASH
#define IF_XXHASH(ops) (ops)
#else
#define IF_XXHASH(ops) NULL
#endif

#ifdef HAVE_MD5
#define IF_MD5(ops) (ops)
#else
#define IF_MD5(ops) NULL
#endif

const struct algorithm algorithms[ALGORITHM_COUNT] = {
    {"crc32c", "CRC32C", "", 4, "zlib's CRC-32 (try -a crc32), or XXH32 (try -a xxh32)",
     .crc = CASTAGNOLI_CRC32C, .parts = PARTS_COMPOSITE, .is_crc = true, .writes_untagged = true},
    {"xxh32", "XXH32", "", 4, .ops = IF_XXHASH(&xxh32_ops)},
    {"xxh64", "XXH64", "", 8, "a CRC-64 (try -a crc64nvme), or XXH3 (try -a xxh3)",
     .ops = IF_XXHASH(&xxh64_ops)},
    {"xxh3", "XXH3", "XXH3_", 8, .ops = IF_XXHASH(&xxh3_ops)},
    {"xxh128", "XXH128", "", 16, "MD5 (try -a md5)", .ops = IF_XXHASH(&xxh128_ops)},
    {"crc64nvme", "CRC64NVME", "", 8, .crc = CASTAGNOLI_CRC64NVME, .is_crc = true},
    {"crc32", "CRC32", "", 4, "CRC-32C (try -a crc32c)", .crc = CASTAGNOLI_CRC32,
     .parts = PARTS_COMPOSITE, .is_crc = true},
    {"md5", "MD5", "", 16, .ops = IF_MD5(&md5_ops), .parts = PARTS_ETAG},
};

static bool is_spelling_of(const char *text, size_t length, const char *name)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '-' && strncasecmp(text + i, name++, 1) != 0)
            return false;
    }
    return *name == '\0';
}

const struct algorithm *algorithm_named(const char *text, size_t length)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (is_spelling_of(text, length, algorithms[i].name))
            return &algorithms[i];
    }
    return NULL;
}

const struct castagnoli_crc *algorithm_crc(const struct algorithm *algorithm, const char *kernel)
{
    const struct castagnoli_crc *named = castagnoli_crc_find(algorithm->crc, kernel);
    return named ? named : castagnoli_crc_get(algorithm->crc, 0);
}

const char *algorithm_load(const struct algorithm *algorithm)
{
    if (algorithm->is_crc)
        return NULL;
    if (algorithm->ops)
        return algorithm->ops->load();
    return algorithm == ALGORITHM_MD5
               ? "this crc32c was built without MD5, which needs libcrypto"
               : "this crc32c was built without xxHash, which needs libxxhash";
}
