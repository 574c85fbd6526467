/* The table of algorithms. Other files ask a row what it can do, never which row it is. */
#ifndef DIGEST_ALGORITHM_H
#define DIGEST_ALGORITHM_H

#include <castagnoli.h>

#include <stdbool.h>

enum { ALGORITHM_COUNT = 5, DIGEST_MAX_BYTES = 16 };

/* A CRC's arithmetic. With it, a file can be hashed in any order, and its holes skipped. */
struct crc {
    castagnoli_kernel *update;
    uint32_t (*combine)(uint32_t crc_a, uint32_t crc_b, uint64_t size_b);
    uint32_t (*zeros)(uint32_t crc, uint64_t count);
};

/* Any other hash, which must see its bytes in order. */
struct hash_ops {
    const char *(*load)(void); /* returns why it failed, or null */
    void *(*create)(void);     /* null without memory */
    void (*destroy)(void *state);
    void (*reset)(void *state);
    void (*update)(void *state, const void *data, size_t size);
    void (*finish)(void *state, uint8_t *big_endian);
    /* In one call, as a program with all of its input at hand would; for --benchmark. */
    uint64_t (*hash_once)(const void *data, size_t size);
};

/* What S3 stores for an upload in parts. */
enum part_rule { PARTS_NONE, PARTS_COMPOSITE };

struct algorithm {
    const char *name;      /* for -a */
    const char *tag;       /* in tagged lines */
    const char *prefix;    /* of the value in untagged lines */
    size_t size;           /* of the digest */
    const char *lookalike; /* what else writes untagged values like these, or null */
    /* At most one of these two is set. With neither, this build lacks the algorithm. */
    const struct crc *crc;
    const struct hash_ops *ops;
    enum part_rule parts;
    bool writes_untagged;
};

/* CRC-32C is first. Among algorithms of one size, an untagged value is taken for the first. */
extern const struct algorithm algorithms[ALGORITHM_COUNT];
#define ALGORITHM_CRC32C (&algorithms[0])

/* By its name or tag, in any letter case, with or without hyphens; or null. */
const struct algorithm *algorithm_named(const char *text, size_t length);

/* Call it before hashing with an algorithm. Returns why it can't be used, or null. */
const char *algorithm_load(const struct algorithm *algorithm);

#endif
