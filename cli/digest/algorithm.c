/* The table of algorithms. */
#include "digest/algorithm.h"

#include <strings.h>

#ifdef HAVE_XXHASH
#define XXHASH_OPS(name) &name##_ops
#else
#define XXHASH_OPS(name) NULL
#endif

#ifdef HAVE_MD5
#define CRYPTO_OPS(name) &name##_ops
#else
#define CRYPTO_OPS(name) NULL
#endif

#define NO_XXHASH "this crc32c was built without xxHash, which needs libxxhash"
#define NO_MD5 "this crc32c was built without MD5, which needs libcrypto"

/* clang-format off */
const struct algorithm algorithm_crc32c = {
    "crc32c", "CRC32C", "", 4, .is_crc = true, .crc = CASTAGNOLI_CRC32C, .parts = PARTS_COMPOSITE,
    .writes_untagged = true, .is_compared = true,
    .lookalike = "zlib's CRC-32 (try -a crc32), or XXH32 (try -a xxh32)"};
const struct algorithm algorithm_crc64nvme = {
    "crc64nvme", "CRC64NVME", "", 8, .is_crc = true, .crc = CASTAGNOLI_CRC64NVME};
const struct algorithm algorithm_crc32 = {
    "crc32", "CRC32", "", 4, .is_crc = true, .crc = CASTAGNOLI_CRC32, .parts = PARTS_COMPOSITE,
    .lookalike = "CRC-32C (try -a crc32c)"};
const struct algorithm algorithm_md5 = {
    "md5", "MD5", "", 16, CRYPTO_OPS(md5), NO_MD5, .parts = PARTS_ETAG};
static const struct algorithm xxh32 = {
    "xxh32", "XXH32", "", 4, XXHASH_OPS(xxh32), NO_XXHASH, .is_compared = true};
static const struct algorithm xxh64 = {
    "xxh64", "XXH64", "", 8, XXHASH_OPS(xxh64), NO_XXHASH, .is_compared = true,
    .lookalike = "a CRC-64 (try -a crc64nvme), or XXH3 (try -a xxh3)"};
static const struct algorithm xxh3 = {
    "xxh3", "XXH3", "XXH3_", 8, XXHASH_OPS(xxh3), NO_XXHASH, .is_compared = true};
static const struct algorithm xxh128 = {
    "xxh128", "XXH128", "", 16, XXHASH_OPS(xxh128), NO_XXHASH, .is_compared = true,
    .lookalike = "MD5 (try -a md5)"};
/* clang-format on */

const struct algorithm *const algorithms[ALGORITHM_COUNT] = {
    &algorithm_crc32c,    &xxh32,           &xxh64,        &xxh3, &xxh128,
    &algorithm_crc64nvme, &algorithm_crc32, &algorithm_md5};

size_t algorithm_index(const struct algorithm *algorithm)
{
    size_t index = 0;
    while (algorithms[index] != algorithm)
        index++;
    return index;
}

algorithm_set algorithm_bit(const struct algorithm *algorithm)
{
    return (algorithm_set)1 << algorithm_index(algorithm);
}

algorithm_set algorithms_of_size(size_t size)
{
    algorithm_set set = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        set |= (algorithm_set)(algorithms[i]->size == size) << i;
    return set;
}

const struct algorithm *algorithm_take(algorithm_set *set)
{
    if (*set == 0)
        return NULL;
    const struct algorithm *first = algorithms[__builtin_ctz(*set)];
    *set &= *set - 1;
    return first;
}

algorithm_set algorithms_compared(void)
{
    algorithm_set set = 0;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        set |= (algorithm_set)algorithms[i]->is_compared << i;
    return set;
}

algorithm_set algorithm_alternatives(const struct algorithm *algorithm)
{
    algorithm_set set = 0;
    algorithm_set others = algorithms_of_size(algorithm->size) & ~algorithm_bit(algorithm);
    for (const struct algorithm *each; (each = algorithm_take(&others));)
        set |= algorithm_load(each) ? 0 : algorithm_bit(each);
    return set;
}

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
        if (is_spelling_of(text, length, algorithms[i]->name))
            return algorithms[i];
    }
    return NULL;
}

bool algorithm_is_better(const struct algorithm *a, const struct algorithm *b)
{
    if (!b || a->is_crc != b->is_crc)
        return !b || a->is_crc;
    return algorithm_index(a) < algorithm_index(b);
}

const struct castagnoli_crc *algorithm_crc(const struct algorithm *algorithm, const char *kernel)
{
    const struct castagnoli_crc *named = castagnoli_crc_find(algorithm->crc, kernel);
    return named ? named : castagnoli_crc_get(algorithm->crc, 0);
}

const char *algorithm_load(const struct algorithm *algorithm)
{
    return algorithm->ops ? algorithm->ops->load() : algorithm->why_absent;
}
