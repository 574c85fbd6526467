/* CRC-32C as a row of the algorithm table. */
#ifndef DIGEST_CRC_H
#define DIGEST_CRC_H

#include "digest/algorithm.h"

enum { CRC_BYTES = 4 };

extern const struct hash_functions crc_functions;

void crc_to_bytes(uint32_t crc, uint8_t *big_endian);
uint32_t crc_from_bytes(const uint8_t *big_endian);

#endif
