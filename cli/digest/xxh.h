/*
 * The system's libxxhash, as rows of the algorithm table. Not built with XXHASH=0.
 *
 * It is loaded when first needed: linking it made every run on a small file 10% slower.
 */
#ifndef DIGEST_XXH_H
#define DIGEST_XXH_H

#include "digest/algorithm.h"

extern const struct hash_functions xxh32_functions;
extern const struct hash_functions xxh64_functions;
extern const struct hash_functions xxh3_functions;
extern const struct hash_functions xxh128_functions;

#endif
