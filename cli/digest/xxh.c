#include "digest/xxh.h"

#include <pthread.h>
#include <xxhash.h>

/*
 * Only these entry points use AVX2 and AVX-512, and only some builds of the library have them.
 * Being weak, they are null where it doesn't.
 */
#define WEAK __attribute__((weak))
WEAK XXH64_hash_t XXH3_64bits_dispatch(const void *data, size_t size);
WEAK XXH128_hash_t XXH3_128bits_dispatch(const void *data, size_t size);
WEAK XXH_errorcode XXH3_64bits_update_dispatch(XXH3_state_t *state, const void *data, size_t size);
WEAK XXH_errorcode XXH3_128bits_update_dispatch(XXH3_state_t *state, const void *data, size_t size);
#define FASTEST(function) (function##_dispatch ? function##_dispatch : (function))

/* The library's resets and updates fail only on null arguments, which they never get here. */

static void *xxh32_create(castagnoli_kernel *kernel)
{
    (void)kernel;
    return XXH32_createState();
}

static void xxh32_destroy(void *state)
{
    XXH32_freeState(state);
}

static void xxh32_reset(void *state)
{
    XXH32_reset(state, 0);
}

static void xxh32_update(void *state, const void *data, size_t size)
{
    XXH32_update(state, data, size);
}

static void xxh32_finish(void *state, uint8_t *big_endian)
{
    XXH32_canonicalFromHash((XXH32_canonical_t *)big_endian, XXH32_digest(state));
}

static uint64_t xxh32_once(const void *data, size_t size)
{
    return XXH32(data, size, 0);
}

const struct hash_functions xxh32_functions = {xxh32_create, xxh32_destroy, xxh32_reset,
                                               xxh32_update, xxh32_finish,  xxh32_once};

static void *xxh64_create(castagnoli_kernel *kernel)
{
    (void)kernel;
    return XXH64_createState();
}

static void xxh64_destroy(void *state)
{
    XXH64_freeState(state);
}

static void xxh64_reset(void *state)
{
    XXH64_reset(state, 0);
}

static void xxh64_update(void *state, const void *data, size_t size)
{
    XXH64_update(state, data, size);
}

static void xxh64_finish(void *state, uint8_t *big_endian)
{
    XXH64_canonicalFromHash((XXH64_canonical_t *)big_endian, XXH64_digest(state));
}

static uint64_t xxh64_once(const void *data, size_t size)
{
    return XXH64(data, size, 0);
}

const struct hash_functions xxh64_functions = {xxh64_create, xxh64_destroy, xxh64_reset,
                                               xxh64_update, xxh64_finish,  xxh64_once};

static void choose_vector_code(void)
{
    static const uint8_t long_enough_for_vectors[256];
    const volatile XXH64_hash_t kept =
        FASTEST(XXH3_64bits)(long_enough_for_vectors, sizeof long_enough_for_vectors);
    (void)kept;
}

static void *xxh3_create(castagnoli_kernel *kernel)
{
    /* The library chooses on first use, with no lock, and threads must not race to do that. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_vector_code);
    (void)kernel;
    return XXH3_createState();
}

static void xxh3_destroy(void *state)
{
    XXH3_freeState(state);
}

static void xxh3_reset(void *state)
{
    XXH3_64bits_reset(state);
}

static void xxh3_update(void *state, const void *data, size_t size)
{
    FASTEST(XXH3_64bits_update)(state, data, size);
}

static void xxh3_finish(void *state, uint8_t *big_endian)
{
    XXH64_canonicalFromHash((XXH64_canonical_t *)big_endian, XXH3_64bits_digest(state));
}

static uint64_t xxh3_once(const void *data, size_t size)
{
    return FASTEST(XXH3_64bits)(data, size);
}

const struct hash_functions xxh3_functions = {xxh3_create, xxh3_destroy, xxh3_reset,
                                              xxh3_update, xxh3_finish,  xxh3_once};

static void xxh128_reset(void *state)
{
    XXH3_128bits_reset(state);
}

static void xxh128_update(void *state, const void *data, size_t size)
{
    FASTEST(XXH3_128bits_update)(state, data, size);
}

static void xxh128_finish(void *state, uint8_t *big_endian)
{
    XXH128_canonicalFromHash((XXH128_canonical_t *)big_endian, XXH3_128bits_digest(state));
}

static uint64_t xxh128_once(const void *data, size_t size)
{
    return FASTEST(XXH3_128bits)(data, size).low64;
}

const struct hash_functions xxh128_functions = {xxh3_create,   xxh3_destroy,  xxh128_reset,
                                                xxh128_update, xxh128_finish, xxh128_once};
