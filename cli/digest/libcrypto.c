/*
 * The hashes that come from libcrypto. Where there are functions from OpenSSL 1.1, which later
 * versions keep, we use those, because they can't fail and read no configuration.
 */
#define OPENSSL_API_COMPAT 0x10100000L

#include "digest/algorithm.h"

#include "base/library.h"
#include "base/memory.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>

#define FUNCTIONS_OF(X, SHA) X(SHA##_Init) X(SHA##_Update) X(SHA##_Final)
/* clang-format off */
#define EACH_FUNCTION(X)                                                                           \
    FUNCTIONS_OF(X, SHA1) FUNCTIONS_OF(X, SHA224) FUNCTIONS_OF(X, SHA256)                          \
    FUNCTIONS_OF(X, SHA384) FUNCTIONS_OF(X, SHA512)
/* clang-format on */
LIBRARY_DEFINE(crypto, EACH_FUNCTION, .file = SHA_FILE);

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

/* ---- The rest come from a provider, which the system's configuration may leave out */

#define EACH_EVP_FUNCTION(X)                                                                       \
    X(EVP_MD_fetch)                                                                                \
    X(EVP_MD_CTX_new)                                                                              \
    X(EVP_MD_CTX_free) X(EVP_DigestInit_ex) X(EVP_DigestUpdate) X(EVP_DigestFinal_ex)

/* Once a method has been fetched, only a lack of memory can fail it. */
static void require(int result)
{
    if (result != 1)
        exit_without_memory();
}

#define DEFINE_EVP_OPS(name, METHOD)                                                               \
    static const char *name##_set_up(void);                                                        \
    LIBRARY_DEFINE(name##_evp, EACH_EVP_FUNCTION, .file = SHA_FILE, .set_up = name##_set_up);      \
    static EVP_MD *name##_method;                                                                  \
    static const char *name##_set_up(void)                                                         \
    {                                                                                              \
        name##_method = name##_evp.EVP_MD_fetch(NULL, METHOD, NULL);                               \
        return name##_method ? NULL : "it does not provide " METHOD;                               \
    }                                                                                              \
    static void *name##_create(void)                                                               \
    {                                                                                              \
        return name##_evp.EVP_MD_CTX_new();                                                        \
    }                                                                                              \
    static void name##_destroy(void *state)                                                        \
    {                                                                                              \
        name##_evp.EVP_MD_CTX_free(state);                                                         \
    }                                                                                              \
    static void name##_reset(void *state)                                                          \
    {                                                                                              \
        require(name##_evp.EVP_DigestInit_ex(state, name##_method, NULL));                         \
    }                                                                                              \
    static void name##_update(void *state, const void *data, size_t size)                          \
    {                                                                                              \
        require(name##_evp.EVP_DigestUpdate(state, data, size));                                   \
    }                                                                                              \
    static void name##_finish(void *state, uint8_t *digest)                                        \
    {                                                                                              \
        require(name##_evp.EVP_DigestFinal_ex(state, digest, NULL));                               \
    }                                                                                              \
    const struct hash_ops name##_ops = {                                                           \
        &name##_evp.library, name##_create, name##_destroy, name##_reset, name##_update,           \
        name##_finish,       NULL}

DEFINE_EVP_OPS(blake2b, "BLAKE2B-512");
DEFINE_EVP_OPS(sha3_256, "SHA3-256");
DEFINE_EVP_OPS(sha3_512, "SHA3-512");
