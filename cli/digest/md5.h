/* OpenSSL's MD5, as a row of the algorithm table. Not built with MD5=0. */
#ifndef DIGEST_MD5_H
#define DIGEST_MD5_H

#include "digest/algorithm.h"

extern const struct hash_ops md5_ops;

#endif
