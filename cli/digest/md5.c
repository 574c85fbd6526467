/*
 * MD5, through libcrypto. We use the functions of OpenSSL 1.1, which later versions keep. They
 * can't fail, and read no configuration. They also work in FIPS mode, which is right, because an
 * ETag is no security measure.
 */
#define OPENSSL_API_COMPAT 0x10100000L

#include "digest/algorithm.h"

#include "base/library.h"

#include <openssl/md5.h>
#include <openssl/opensslv.h>
#include <stdlib.h>

#define EACH_FUNCTION(X) X(MD5_Init) X(MD5_Update) X(MD5_Final)
LIBRARY_DEFINE(crypto, EACH_FUNCTION, .least_version = "3.0",
               .file = LIBRARY_FILE(MD5_DIRECTORY, "libcrypto", OPENSSL_SHLIB_VERSION));

static const char *load(void)
{
    return library_load(&crypto.library);
}

static void *create(void)
{
    return malloc(sizeof(MD5_CTX));
}

static void reset(void *state)
{
    crypto.MD5_Init(state);
}

static void update(void *state, const void *data, size_t size)
{
    crypto.MD5_Update(state, data, size);
}

static void finish(void *state, uint8_t *digest)
{
    crypto.MD5_Final(digest, state);
}

static uint64_t hash_once(const void *data, size_t size)
{
    MD5_CTX state;
    uint8_t digest[MD5_DIGEST_LENGTH];
    reset(&state);
    update(&state, data, size);
    finish(&state, digest);
    return digest[0];
}

const struct hash_ops md5_ops = {load, create, free, reset, update, finish, hash_once};
