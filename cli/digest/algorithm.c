/* The table of algorithms. */
#include "digest/algorithm.h"

#include "base/library.h"
#include "base/macros.h"
#include "digest/blake3.h"
#include "digest/method.h"

#include <ctype.h>

#define CRC(which) &method_crc, .in_pieces = &method_crc_pieces, .is_crc = true, .crc = (which)
#define HASH(name) &method_hash, &name##_ops, NULL
#define ABSENT(why) &method_hash, NULL, (why)

#ifdef XXHASH_FILE
#define XXHASH(name) HASH(name)
#else
#define XXHASH(name) ABSENT("this crc32c was built without xxHash, which needs libxxhash")
#endif

#ifdef SHA_FILE
#define CRYPTO(name) HASH(name)
#else
#define CRYPTO(name)                                                                               \
    ABSENT("this crc32c was built without SHA-1, SHA-3 and BLAKE2b, which need libcrypto")
#endif

/* clang-format off */
const struct algorithm algorithm_crc32c = {
    ID_CRC32C, "crc32c", "CRC32C", "", 4, CRC(CASTAGNOLI_CRC32C), .parts = PARTS_COMPOSITE,
    .writes_untagged = true, .is_compared = true,
    .lookalike = "zlib's CRC-32 (try -a crc32), or XXH32 (try -a xxh32)"};
const struct algorithm algorithm_crc64nvme = {
    ID_CRC64NVME, "crc64nvme", "CRC64NVME", "", 8, CRC(CASTAGNOLI_CRC64NVME)};
const struct algorithm algorithm_crc32 = {
    ID_CRC32, "crc32", "CRC32", "", 4, CRC(CASTAGNOLI_CRC32), .parts = PARTS_COMPOSITE,
    .lookalike = "CRC-32C (try -a crc32c)"};
const struct algorithm algorithm_md5 = {
    ID_MD5, "md5", "MD5", "", 16, HASH(md5), .parts = PARTS_ETAG, .blocks = &md5_blocks, .is_in_coreutils = true};
static const struct algorithm xxh32 = {ID_XXH32, "xxh32", "XXH32", "", 4, XXHASH(xxh32), .is_compared = true};
const struct algorithm algorithm_xxh64 = {
    ID_XXH64, "xxh64", "XXH64", "", 8, XXHASH(xxh64), .is_compared = true,
    .lookalike = "a CRC-64 (try -a crc64nvme), or XXH3 (try -a xxh3)"};
const struct algorithm algorithm_xxh3 = {
    ID_XXH3, "xxh3", "XXH3", "XXH3_", 8, XXHASH(xxh3), .is_compared = true};
static const struct algorithm xxh128 = {ID_XXH128, "xxh128", "XXH128", "", 16, XXHASH(xxh128), .is_compared = true};
static const struct algorithm sha1 = {ID_SHA1, "sha1", "SHA1", "", 20, CRYPTO(sha1), .is_in_coreutils = true, .parts = PARTS_COMPOSITE};
static const struct algorithm sha224 = {ID_SHA224, "sha224", "SHA224", "", 28, HASH(sha224),
    .blocks = &sha256_blocks, .is_in_coreutils = true};
static const struct algorithm sha256 = {
    ID_SHA256, "sha256", "SHA256", "", 32, HASH(sha256),
    .blocks = &sha256_blocks, .is_in_coreutils = true, .parts = PARTS_COMPOSITE, .lookalike = "SHA3-256 (try -a sha3-256)"};
static const struct algorithm sha384 = {ID_SHA384, "sha384", "SHA384", "", 48, HASH(sha384),
    .blocks = &sha512_blocks, .is_in_coreutils = true};
static const struct algorithm sha512 = {
    ID_SHA512, "sha512", "SHA512", "", 64, HASH(sha512),
    .blocks = &sha512_blocks, .is_in_coreutils = true, .parts = PARTS_COMPOSITE, .lookalike = "SHA3-512 (try -a sha3-512)"};
static const struct algorithm blake2b = {
    ID_BLAKE2B, "blake2b", "BLAKE2b", "", 64, CRYPTO(blake2b), .is_in_coreutils = true};
static const struct algorithm sha3_256 = {ID_SHA3_256, "sha3-256", "SHA3-256", "", 32, CRYPTO(sha3_256), .parts = PARTS_NONE};
static const struct algorithm sha3_512 = {ID_SHA3_512, "sha3-512", "SHA3-512", "", 64, CRYPTO(sha3_512), .parts = PARTS_NONE};
static const struct algorithm blake3 = {ID_BLAKE3, "blake3", "BLAKE3", "", 32, HASH(blake3),
    .in_pieces = &method_tree, .blocks = &blake3_blocks};

const struct algorithm *const algorithms[ALGORITHM_COUNT] = {
    &algorithm_crc32c, &algorithm_crc64nvme, &algorithm_crc32,
    &xxh32, &algorithm_xxh64, &algorithm_xxh3, &xxh128,
    &algorithm_md5, &sha1, &sha224, &sha256, &sha384, &sha512,
    &blake2b, &sha3_256, &sha3_512, &blake3};
/* clang-format on */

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

algorithm_set algorithms_usable(algorithm_set set)
{
    algorithm_set usable = 0;
    for (const struct algorithm *each; (each = algorithm_take(&set));)
        usable |= algorithm_load(each) ? 0 : algorithm_bit(each);
    return usable;
}

static bool is_spelling_of(const char *text, size_t length, const char *name)
{
    for (size_t i = 0; i < length; i++) {
        name += *name == '-';
        if (text[i] != '-' && text[i] != '_' && tolower((uint8_t)text[i]) != *name++)
            return false;
    }
    return *name == '\0';
}

const struct algorithm *algorithm_named(const char *text, size_t length)
{
    static const struct {
        const char *name;
        enum algorithm_id id;
    } by_openssl[] = {{"sha2-224", ID_SHA224},
                      {"sha2-256", ID_SHA256},
                      {"sha2-384", ID_SHA384},
                      {"sha2-512", ID_SHA512},
                      {"blake2b-512", ID_BLAKE2B}};
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (is_spelling_of(text, length, algorithms[i]->name))
            return algorithms[i];
    }
    for (size_t i = 0; i < COUNT_OF(by_openssl); i++) {
        if (is_spelling_of(text, length, by_openssl[i].name))
            return algorithms[by_openssl[i].id];
    }
    return NULL;
}

const char *algorithm_kernel(const struct algorithm *algorithm, size_t index)
{
    const struct castagnoli_crc *crc =
        algorithm->is_crc ? castagnoli_crc_get(algorithm->crc, index) : NULL;
    const struct kernel *kernel =
        algorithm->blocks ? multibuffer_kernel(algorithm->blocks, index) : NULL;
    return crc ? castagnoli_crc_kernel_name(crc) : kernel ? kernel->name : NULL;
}

const struct castagnoli_crc *algorithm_crc(const struct algorithm *algorithm, const char *kernel)
{
    const struct castagnoli_crc *named = castagnoli_crc_find(algorithm->crc, kernel);
    return named ? named : castagnoli_crc_get(algorithm->crc, 0);
}

const char *algorithm_load(const struct algorithm *algorithm)
{
    return algorithm->ops && algorithm->ops->library ? library_load(algorithm->ops->library)
                                                     : algorithm->why_absent;
}
