/* Open addressing. Slots are in the order of their hashes, so growing goes along both tables. */
#include "base/table.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 48 };

static uint32_t shorten(uint64_t hash)
{
    return (uint32_t)(hash >> 32) | 1;
}

static size_t slot_of(const struct table *table, uint32_t hash, size_t probes)
{
    const size_t slot = (size_t)((uint64_t)hash * table->capacity >> 32) + probes;
    return slot < table->capacity ? slot : slot - table->capacity;
}

void *table_next(const struct table *table, uint64_t hash, size_t *probes)
{
    while (table->count > 0) {
        const size_t slot = slot_of(table, shorten(hash), (*probes)++);
        if (table->hashes[slot] == shorten(hash))
            return table->records[slot];
        if (table->hashes[slot] == 0)
            break;
    }
    return NULL;
}

static void insert(const struct table *table, uint32_t hash, void *record)
{
    size_t slot = slot_of(table, hash, 0);
    for (size_t probes = 1; table->hashes[slot] != 0; probes++)
        slot = slot_of(table, hash, probes);
    table->records[slot] = record;
    table->hashes[slot] = hash;
}

void table_add(struct table *table, uint64_t hash, void *record)
{
    if (table->count == table->capacity / 4 * 3) {
        const struct table old = *table;
        table->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
        table->records = xcalloc(table->capacity, sizeof(void *) + sizeof(uint32_t));
        table->hashes = (uint32_t *)(table->records + table->capacity);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.hashes[i] != 0)
                insert(table, old.hashes[i], old.records[i]);
        }
        free(old.records);
    }
    insert(table, shorten(hash), record);
    table->count++;
}

void table_free(struct table *table)
{
    free(table->records);
    *table = (struct table){0};
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    /* The seed is mixed first, or a change in the first letter could cancel a change in it. */
    hash = hash_mix(hash);
    do {
        hash = hash_mix(hash ^ (uint8_t)*text);
    } while (*text++);
    return hash;
}
