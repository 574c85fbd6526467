/* Turns the bytes of one input into its digest. A thread keeps one hasher for all of its inputs. */
#ifndef DIGEST_HASHER_H
#define DIGEST_HASHER_H

#include "base/error.h"
#include "digest/crc_parts.h"
#include "digest/etag.h"

#define SIZE_UNKNOWN UINT64_MAX

enum hash_goal {
    GOAL_SUM,
    GOAL_VERIFY,  /* where the bytes could have several digests, look for the expected one */
    GOAL_COMPARE, /* run every algorithm, and time each */
};

/* How far the search for an ETag's part size can count on the size that last matched. */
enum hint_use {
    HINT_REORDERS, /* earlier jobs may yet change it, so it must not decide the result */
    HINT_ADDS,     /* it is final, so it is tried even if it is none of the usual ones */
    HINT_ALONE,    /* the same, and the usual ones have been tried */
};

struct hash_request {
    enum hash_goal goal;
    struct digest expected; /* for a sum, only its algorithm is set */
    /* What is known of an S3 upload's parts; zeros if nothing. */
    uint64_t part_size;
    const uint64_t *part_ends; /* if they are uneven */
    uint32_t part_count;
    enum hint_use hint_use;
    uint64_t hinted_part_size;
};

/* In the order of the algorithm table. */
struct comparison {
    struct digest digests[COMPARED_COUNT];
    uint64_t nanoseconds[COMPARED_COUNT];
};

/* Set `kernel`, and zero the rest. */
struct hasher {
    const char *kernel; /* --kernel, or null for each CRC's best */
    /* Each is made when first needed. */
    const struct castagnoli_crc *crcs[ALGORITHM_COUNT];
    void *states[ALGORITHM_COUNT];
    size_t blocks_compared;

    /* Of the current input */
    const struct hash_request *request;
    enum { METHOD_PLAIN, METHOD_CRC_PARTS, METHOD_ETAG, METHOD_COMPARISON } method;
    uint64_t crc;
    struct crc_parts parts;
    struct etag etag;
    struct comparison comparison;
    struct part_plan plan;
    size_t layout;           /* the one that this pass tries, for an ETag */
    uint64_t likeliest_size; /* whose value is the one shown if none matches */
    bool has_untried_sizes;
    uint64_t matched_size; /* that a search found, or 0 */
};

/* Whether several threads can share the hashing of one input. */
bool hasher_can_split(const struct hash_request *request);

/* Whether an input of this size is sure to have more parts than S3 allows. */
struct error hasher_check_size(const struct hash_request *request, uint64_t size);

/* How an input can be read. */
enum reading { READ_ONCE, READ_AGAIN, READ_IN_PIECES };

/* `size` is a hint, or SIZE_UNKNOWN. */
struct error hasher_begin(struct hasher *hasher, const struct hash_request *request, uint64_t size,
                          enum reading reading);

/* Forgets the bytes so far. Fails without memory. */
bool hasher_restart(struct hasher *hasher);

/*
 * Pieces, for READ_IN_PIECES. Claiming, in ascending order, may move a piece's end, and fails
 * without memory. Extending changes only the piece, so threads can do it at once.
 */
bool hasher_claim(struct hasher *hasher, struct piece *piece, uint64_t size);
void hasher_extend(const struct hasher *hasher, struct piece *piece, const void *data, size_t size);
void hasher_merge(struct hasher *hasher, const struct piece *piece, uint64_t size);

/* Whether pieces can come now. If they can be any size, holes can be left out too. */
static inline bool hasher_takes_any_piece(const struct hasher *hasher)
{
    return hasher->method == METHOD_CRC_PARTS;
}

static inline bool hasher_takes_pieces(const struct hasher *hasher)
{
    return hasher_takes_any_piece(hasher) || hasher->method == METHOD_ETAG;
}

/* Takes the next bytes in order, which lie at `offset`. Fails without memory. */
bool hasher_update(struct hasher *hasher, uint64_t offset, const uint8_t *data, size_t size);

/* `size` is how many bytes there really were. A comparison's results stay in the hasher. */
struct error hasher_finish(struct hasher *hasher, uint64_t size, struct digest *digest);

/* After finishing: whether the input is to be hashed again, cut another way. Then restart it. */
bool hasher_next_layout(struct hasher *hasher, const struct digest *digest);

void hasher_free(struct hasher *hasher);

#endif
