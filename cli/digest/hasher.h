/* Turns the bytes of one input into its digest. A thread keeps one hasher for all of its inputs. */
#ifndef DIGEST_HASHER_H
#define DIGEST_HASHER_H

#include "base/error.h"
#include "digest/crc_parts.h"

#define SIZE_UNKNOWN UINT64_MAX

enum hash_goal {
    GOAL_SUM,
    GOAL_VERIFY,  /* where the bytes could have several digests, look for the expected one */
    GOAL_COMPARE, /* run every algorithm, and time each */
};

struct hash_request {
    enum hash_goal goal;
    struct digest expected; /* for a sum, only its algorithm is set */
    uint64_t part_size;     /* of an S3 upload, or 0 */
};

/* In the order of the algorithm table. */
struct comparison {
    struct digest digests[ALGORITHM_COUNT];
    uint64_t nanoseconds[ALGORITHM_COUNT];
};

/* Set `kernel`, and zero the rest. */
struct hasher {
    castagnoli_kernel *kernel;     /* --kernel, or null for each CRC's best */
    void *states[ALGORITHM_COUNT]; /* each made when first needed */
    size_t blocks_compared;

    /* Of the current input */
    const struct hash_request *request;
    uint32_t crc;
    bool uses_parts; /* then `parts` has the sum so far, and takes pieces in any order */
    struct crc_parts parts;
    struct comparison comparison;
};

/* Whether several threads can share the hashing of one input. */
bool hasher_can_split(const struct hash_request *request);

/* Whether an input of this size is sure to have more parts than S3 allows. */
struct error hasher_check_size(const struct hash_request *request, uint64_t size);

/* `size` is a hint, or SIZE_UNKNOWN. Only an input that `is_split` may be hashed in pieces. */
struct error hasher_begin(struct hasher *hasher, const struct hash_request *request, uint64_t size,
                          bool is_split);

/* Takes the next bytes in order, which lie at `offset`. Fails without memory. */
bool hasher_update(struct hasher *hasher, uint64_t offset, const uint8_t *data, size_t size);

/* `size` is how many bytes there really were. A comparison's results stay in the hasher. */
struct error hasher_finish(struct hasher *hasher, uint64_t size, struct digest *digest);

void hasher_free(struct hasher *hasher);

#endif
