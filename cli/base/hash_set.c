/* Open addressing, with 0 for an empty slot. */
#include "base/hash_set.h"

#include <stdlib.h>

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    /* Or two seeds that differ by a few bits would be undone by two first letters that do. */
    hash = mix(hash);
    do {
        hash = mix(hash ^ (uint8_t)*text);
    } while (*text++);
    return hash ? hash : 1;
}

static uint64_t *find_slot(const struct hash_set *set, uint64_t hash)
{
    size_t i = (size_t)hash & (set->capacity - 1);
    while (set->slots[i] != 0 && set->slots[i] != hash)
        i = (i + 1) & (set->capacity - 1);
    return &set->slots[i];
}

bool hash_set_has(const struct hash_set *set, uint64_t hash)
{
    return set->count > 0 && *find_slot(set, hash) != 0;
}

static bool grow(struct hash_set *set)
{
    struct hash_set larger = {.capacity = set->capacity ? 2 * set->capacity : 64,
                              .count = set->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < set->capacity; i++) {
        if (set->slots[i] != 0)
            *find_slot(&larger, set->slots[i]) = set->slots[i];
    }
    free(set->slots);
    *set = larger;
    return true;
}

bool hash_set_add(struct hash_set *set, uint64_t hash)
{
    if (set->count == set->capacity / 4 * 3 && !grow(set))
        return false;
    uint64_t *slot = find_slot(set, hash);
    set->count += *slot == 0;
    *slot = hash;
    return true;
}

void hash_set_free(struct hash_set *set)
{
    free(set->slots);
}
