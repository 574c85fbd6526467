/* The algorithms that the command knows. */
#include "digest/algorithm.h"

#include "digest/xxhash.h"

#include <strings.h>

#ifdef HAVE_XXHASH
#define IF_XXHASH(ops) (ops)
#else
#define IF_XXHASH(ops) NULL
#endif

static const struct crc crc32c = {castagnoli_crc32c, castagnoli_combine, castagnoli_zeros};

const struct algorithm algorithms[ALGORITHM_COUNT] = {
    {"crc32c", "CRC32C", "", 4, "zlib's CRC-32, or XXH32 (try -a xxh32)", .crc = &crc32c,
     .parts = PARTS_COMPOSITE, .writes_untagged = true},
    {"xxh32", "XXH32", "", 4, .ops = IF_XXHASH(&xxh32_ops)},
    {"xxh64", "XXH64", "", 8, "a CRC-64, or XXH3 (try -a xxh3)", .ops = IF_XXHASH(&xxh64_ops)},
    {"xxh3", "XXH3", "XXH3_", 8, .ops = IF_XXHASH(&xxh3_ops)},
    {"xxh128", "XXH128", "", 16, "MD5 (try md5sum -c)", .ops = IF_XXHASH(&xxh128_ops)},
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

const char *algorithm_load(const struct algorithm *algorithm)
{
    if (algorithm->crc)
        return NULL;
    return algorithm->ops ? algorithm->ops->load()
                          : "this crc32c was built without xxHash (XXHASH=0)";
}
