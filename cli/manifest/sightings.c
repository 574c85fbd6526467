/* A table of the runs of hex digits that are as long as some hash. */
#include "manifest/sightings.h"

#include "manifest/passage.h"

struct sighting {
    size_t line;
    size_t size;
    uint8_t bytes[];
};

static uint64_t hash_of(const struct digest *value)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < value->algorithm->size; i++)
        hash = hash_mix(hash ^ value->bytes[i]);
    return hash;
}

size_t sightings_line(const struct sightings *sightings, const struct digest *value)
{
    const struct sighting *each;
    for (size_t probes = 0; (each = table_next(&sightings->values, hash_of(value), &probes));) {
        if (each->size == value->algorithm->size &&
            memcmp(each->bytes, value->bytes, each->size) == 0)
            return each->line;
    }
    return 0;
}

static void add(struct sightings *sightings, const struct digest *value, size_t line)
{
    const size_t size = value->algorithm->size;
    struct sighting *sighting = arena_take(&sightings->arena, sizeof *sighting + size);
    *sighting = (struct sighting){line, size};
    memcpy(sighting->bytes, value->bytes, size);
    table_add(&sightings->values, hash_of(value), sighting);
    sightings->algorithms |= algorithm_bit(value->algorithm);
}

void sightings_load(struct sightings *sightings, const char *text, struct span part,
                    struct clues clues)
{
    size_t line = 1;
    for (size_t length; text<span_end(part); text += length> 0 ? length : 1) {
        struct digest value;
        length = strspn(text, TEXT_HEX_DIGITS);
        line += text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
        if (text >= part.text && length >= PASSAGE_FEWEST_DIGITS &&
            guess_value(text, length, clues, &value) && sightings_line(sightings, &value) == 0)
            add(sightings, &value, line);
    }
}

void sightings_free(struct sightings *sightings)
{
    table_free(&sightings->values);
    arena_free(&sightings->arena);
}
