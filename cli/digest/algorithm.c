#include "digest/algorithm.h"

#include "base/text.h"
#include "digest/crc.h"
#include "digest/xxh.h"

#ifdef HAVE_XXHASH
#define IF_XXHASH(functions) (functions)
#else
#define IF_XXHASH(functions) NULL
#endif

const struct algorithm algorithms[ALGORITHM_COUNT] = {
    {"crc32c", "CRC32C", "", 4, "zlib's CRC-32, or XXH32 (try -a xxh32)", true, &crc_functions},
    {"xxh32", "XXH32", "", 4, NULL, false, IF_XXHASH(&xxh32_functions)},
    {"xxh64", "XXH64", "", 8, "a CRC-64, or XXH3 (try -a xxh3)", false,
     IF_XXHASH(&xxh64_functions)},
    {"xxh3", "XXH3", "XXH3_", 8, NULL, false, IF_XXHASH(&xxh3_functions)},
    {"xxh128", "XXH128", "", 16, "MD5 (try md5sum -c)", false, IF_XXHASH(&xxh128_functions)},
};

const struct algorithm *algorithm_named(const char *name)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (text_equals(name, algorithms[i].name))
            return &algorithms[i];
    }
    return NULL;
}

const char *algorithm_load(const struct algorithm *algorithm)
{
    if (!algorithm->functions)
        return "this crc32c was built without xxHash (XXHASH=0)";
    return algorithm->functions->load ? algorithm->functions->load() : NULL;
}

void *hashers_start(struct hashers *hashers, const struct algorithm *algorithm)
{
    void **state = &hashers->states[algorithm - algorithms];
    if (!*state)
        *state = algorithm->functions->create(hashers->kernel);
    if (*state)
        algorithm->functions->reset(*state);
    return *state;
}

void hashers_free(struct hashers *hashers)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (hashers->states[i])
            algorithms[i].functions->destroy(hashers->states[i]);
    }
}
