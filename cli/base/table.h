/* A hash table of records that lie elsewhere. It knows only their hashes: callers compare them. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* Zero it to start. */
struct table {
    void **records;
    uint32_t *hashes; /* 0 in a free slot */
    size_t capacity;
    size_t count;
};

/* Gives each record that may have this hash, in turn, and then null. `*probes` starts at 0. */
void *table_next(const struct table *table, uint64_t hash, size_t *probes);

void table_add(struct table *table, uint64_t hash, void *record);

/* Leaves it empty. */
void table_free(struct table *table);

static inline uint64_t hash_mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

/* Mixes a text into `hash`, so that calls can be chained. Start with any number as the seed. */
uint64_t hash_text(uint64_t hash, const char *text);

#endif
