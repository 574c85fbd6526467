/*
 * SHA-1 and SHA-2, through libcrypto. We use the functions of OpenSSL 1.1, which later versions
 * keep, because they can't fail and read no configuration.
 */
#define OPENSSL_API_COMPAT 0x10100000L

#include "digest/algorithm.h"

#include "base/library.h"

#include <openssl/sha.h>
#include <stdlib.h>

#define FUNCTIONS_OF(X, SHA) X(SHA##_Init) X(SHA##_Update) X(SHA##_Final)
/* clang-format off */
#define EACH_FUNCTION(X)                                                                           \
    FUNCTIONS_OF(X, SHA1) FUNCTIONS_OF(X, SHA224) FUNCTIONS_OF(X, SHA256)                          \
    FUNCTIONS_OF(X, SHA384) FUNCTIONS_OF(X, SHA512)
/* clang-format on */
LIBRARY_DEFINE(crypto, EACH_FUNCTION, .file = SHA_FILE, .least_version = "3.0");

/* SHA-512 has the largest state. */
static void *create(void)
{
    return malloc(sizeof(SHA512_CTX));
}

#define DEFINE_OPS(name, SHA)                                                                      \
    static void name##_reset(void *state)                                                          \
    {                                                                                              \
        crypto.SHA##_Init(state);                                                                  \
    }                                                                                              \
    static void name##_update(void *state, const void *data, size_t size)                          \
    {                                                                                              \
        crypto.SHA##_Update(state, data, size);                                                    \
    }                                                                                              \
    static void name##_finish(void *state, uint8_t *digest)                                        \
    {                                                                                              \
        crypto.SHA##_Final(digest, state);                                                         \
    }                                                                                              \
    const struct hash_ops name##_ops = {&crypto.library, create,        free, name##_reset,        \
                                        name##_update,   name##_finish, NULL}

DEFINE_OPS(sha1, SHA1);
DEFINE_OPS(sha224, SHA224);
DEFINE_OPS(sha256, SHA256);
DEFINE_OPS(sha384, SHA384);
DEFINE_OPS(sha512, SHA512);
