/* A set of 64-bit hashes. Zero it to start. */
#ifndef BASE_HASH_SET_H
#define BASE_HASH_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash_set {
    uint64_t *slots;
    size_t capacity; /* a power of two, of which at most three quarters are used */
    size_t count;
};

/* Goes on from `hash`, which is any number for the first text. */
uint64_t hash_text(uint64_t hash, const char *text);

bool hash_set_has(const struct hash_set *set, uint64_t hash);

/* Fails without memory. */
bool hash_set_add(struct hash_set *set, uint64_t hash);

void hash_set_free(struct hash_set *set);

#endif
