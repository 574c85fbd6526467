/* The table of algorithms. Other files ask a row what it can do, never which row it is. */
#ifndef DIGEST_ALGORITHM_H
#define DIGEST_ALGORITHM_H

#include <castagnoli.h>

#include <stdbool.h>

/* --compare runs the first five. */
enum { ALGORITHM_COUNT = 8, COMPARED_COUNT = 5, DIGEST_MAX_BYTES = 16 };

/* A hash that is no CRC, and so must see its bytes in order. */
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

/* What S3 stores for an upload in parts: the hash of the parts' hashes, in base64 or in hex. */
enum part_rule { PARTS_NONE, PARTS_COMPOSITE, PARTS_ETAG };

struct algorithm {
    const char *name;           /* for -a */
    const char *tag;            /* in tagged lines */
    const char *prefix;         /* of the value in untagged lines */
    size_t size;                /* of the digest */
    const char *lookalike;      /* what else writes untagged values like these, or null */
    const struct hash_ops *ops; /* null for a CRC, and if this build lacks the algorithm */
    enum castagnoli_algorithm crc;
    enum part_rule parts;
    bool is_crc; /* the library's, so a file can be hashed in any order, and its holes skipped */
    bool writes_untagged;
};

/* CRC-32C is first. Among algorithms of one size, an untagged value is taken for the first. */
extern const struct algorithm algorithms[ALGORITHM_COUNT];
#define ALGORITHM_CRC32C (&algorithms[0])
#define ALGORITHM_CRC64NVME (&algorithms[5])
#define ALGORITHM_CRC32 (&algorithms[6])
#define ALGORITHM_MD5 (&algorithms[7])

/* By its name or tag, in any letter case, with or without hyphens; or null. */
const struct algorithm *algorithm_named(const char *text, size_t length);

/* A CRC with the kernel of that name or, if it has none or `kernel` is null, with its best. */
const struct castagnoli_crc *algorithm_crc(const struct algorithm *algorithm, const char *kernel);

/* Call it before hashing with an algorithm. Returns why it can't be used, or null. */
const char *algorithm_load(const struct algorithm *algorithm);

#endif
