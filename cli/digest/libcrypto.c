/*
 * The hashes that come from libcrypto. Where there are functions from OpenSSL 1.1, which later
 * versions keep, we use those, because they can't fail and read no configuration.
 */
#define OPENSSL_API_COMPAT 0x10100000L

#include "digest/algorithm.h"

#include "base/library.h"
#include "base/macros.h"
#include "base/memory.h"
#include "digest/sha2.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdatomic.h>
#include <stdlib.h>

/* ---- SHA-1 */

#define EACH_SHA1_FUNCTION(X) X(SHA1_Init) X(SHA1_Update) X(SHA1_Final)
LIBRARY_DEFINE(sha1, EACH_SHA1_FUNCTION, .file = SHA_FILE);

static void *sha1_create(void)
{
    return malloc(sizeof(SHA_CTX));
}

static void sha1_reset(void *state)
{
    sha1.SHA1_Init(state);
}

static void sha1_update(void *state, const void *data, size_t size)
{
    sha1.SHA1_Update(state, data, size);
}

static void sha1_finish(void *state, uint8_t *digest)
{
    sha1.SHA1_Final(digest, state);
}

const struct hash_ops sha1_ops = {&sha1.library, sha1_create, free, sha1_reset,
                                  sha1_update,   sha1_finish, NULL};

/* ---- The blocks of a lone message of SHA-2. The chain is lent to a context, and taken back. */

#define EACH_SHA2_FUNCTION(X) X(SHA256_Update) X(SHA512_Update)
LIBRARY_DEFINE(sha2, EACH_SHA2_FUNCTION, .file = SHA_FILE);

/*
 * Loading libcrypto takes 2 ms, which a short run would never win back. So we count the bytes that
 * it could have hashed, and load it once they are many. The count affects only speed.
 */
static bool is_worth_loading(size_t size)
{
    static _Atomic uint64_t bytes;
    const uint64_t enough = 256 * KIB;
    return (atomic_load(&bytes) >= enough || atomic_fetch_add(&bytes, size) + size >= enough) &&
           !library_load(&sha2.library);
}

#define DEFINE_RUN(name, SHA, word)                                                                \
    bool name(struct task task)                                                                    \
    {                                                                                              \
        if (!is_worth_loading(task.size))                                                          \
            return false;                                                                          \
        SHA##_CTX context = {0};                                                                   \
        for (size_t i = 0; i < CHAIN_MOST_WORDS; i++)                                              \
            context.h[i] = (word)task.state->chain[i];                                             \
        sha2.SHA##_Update(&context, task.data, task.size);                                         \
        for (size_t i = 0; i < CHAIN_MOST_WORDS; i++)                                              \
            task.state->chain[i] = context.h[i];                                                   \
        return true;                                                                               \
    }

DEFINE_RUN(sha256_in_libcrypto, SHA256, uint32_t)
DEFINE_RUN(sha512_in_libcrypto, SHA512, uint64_t)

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
