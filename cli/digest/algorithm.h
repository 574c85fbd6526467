/* The table of algorithms. Nothing else knows one from another. */
#ifndef DIGEST_ALGORITHM_H
#define DIGEST_ALGORITHM_H

#include <castagnoli.h>

#include <stdbool.h>

enum { ALGORITHM_COUNT = 5, DIGEST_MAX_BYTES = 16 };

struct hash_functions {
    const char *(*load)(void); /* returns why it failed, or null; may itself be null */
    void *(*create)(castagnoli_kernel *kernel); /* null without memory */
    void (*destroy)(void *state);
    void (*reset)(void *state);
    void (*update)(void *state, const void *data, size_t size);
    void (*finish)(void *state, uint8_t *big_endian);
    /* In one call, as a program with all of its input at hand would; for --benchmark. */
    uint64_t (*hash_once)(const void *data, size_t size);
};

struct algorithm {
    const char *name;      /* for -a */
    const char *tag;       /* in tagged lines */
    const char *prefix;    /* of the value in untagged lines */
    size_t size;           /* of the digest */
    const char *lookalike; /* what else writes untagged values like these, or null */
    bool is_crc;           /* sums of pieces combine, and lines need no tag */
    const struct hash_functions *functions; /* null if this build lacks it */
};

/* CRC-32C is first. Among algorithms of one size, an untagged value is taken for the first. */
extern const struct algorithm algorithms[ALGORITHM_COUNT];
#define ALGORITHM_CRC32C (&algorithms[0])

const struct algorithm *algorithm_named(const char *name);

/* Call it before using an algorithm's functions. Returns why they can't be used, or null. */
const char *algorithm_load(const struct algorithm *algorithm);

/* One thread's hash states, each made when first needed. Set `kernel`, and zero the rest. */
struct hashers {
    castagnoli_kernel *kernel;
    void *states[ALGORITHM_COUNT];
};

/* Returns the algorithm's state, reset, or null without memory. */
void *hashers_start(struct hashers *hashers, const struct algorithm *algorithm);
void hashers_free(struct hashers *hashers);

#endif
