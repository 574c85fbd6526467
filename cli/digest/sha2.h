/* What the parts of SHA-2 share. */
#ifndef DIGEST_SHA2_H
#define DIGEST_SHA2_H

#include "digest/multibuffer.h"

/* sha2_constants.c, which gen/sha2.c derives. */
extern const uint64_t sha2_square_roots[16];
extern const uint32_t sha256_constants[64];
extern const uint64_t sha512_constants[80];

/* sha2_unit.c: the kernel on the SHA instructions of x86 and Arm. */
enum { SHA_UNIT_LANES = 3 };
void sha256_on_unit(const struct task *tasks, size_t count, size_t size);

/* libcrypto.c, whose assembly hashes a lone message faster than our C does. */
bool sha256_in_libcrypto(struct task task);
bool sha512_in_libcrypto(struct task task);

#endif
