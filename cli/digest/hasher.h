/*
 * Turns the bytes of one input into one value.
 *
 * To verify a value, the hasher lists the candidates that could explain it. The first read of the
 * file tries the likeliest, and one more read tries all the rest. A pipe gets them all at once.
 *
 * The part size that matched last is tried first. If the list is too long to try whole, that one is
 * even added to it. A result must not depend on which other files happen to be finished, so in that
 * case the second read waits until every earlier file has been reported.
 */
#ifndef DIGEST_HASHER_H
#define DIGEST_HASHER_H

#include "base/error.h"
#include "digest/candidate.h"

#define SIZE_UNKNOWN UINT64_MAX

/* The 2 is for the part size that the record gives, and the one that last matched. */
enum { MOST_CANDIDATES = PARTS_MOST_GIVEN + PARTS_MOST_HASHED + ALGORITHM_COUNT + 2 };

enum hash_goal {
    GOAL_SUM,    /* of `expected`, only the algorithm and the part size are set */
    GOAL_VERIFY, /* where the bytes could have several values, look for the expected one */
};

struct hash_request {
    enum hash_goal goal;
    bool is_alternative; /* to the request before it: if either matches, that will do */
    struct object expected;
    const struct part_sizes *part_sizes; /* to try before the usual ones; or null */
};

struct hash_result {
    struct digest digest;
    bool is_match;              /* it is the expected value */
    bool has_guessed_parts;     /* no part size that was given could be right */
    uint64_t matched_part_size; /* which is worth trying first on later files; or 0 */
    uint64_t nanoseconds;       /* for --compare */
};

/* What the files before this one have shown. */
struct history {
    uint64_t part_size; /* that last matched, or 0 */
    bool is_final;      /* they have all been reported */
    bool is_retry;      /* this file has had its first read, and PASS_LATER */
};

/* How an input can be read: only once, as a pipe; again from its start; or at any offset. */
enum access { ACCESS_ONCE, ACCESS_AGAIN, ACCESS_IN_PIECES };

/*
 * What is still to be done after a read. They are in rising order of need, so a job with several
 * hashers takes the greatest of their answers.
 */
enum pass {
    PASS_DONE,
    PASS_AGAIN, /* read the input again from its start */
    PASS_LATER, /* begin again once the history is final */
};

/* Set `kernel`, zero the rest, and use it for one input after another. */
struct hasher {
    const char *kernel; /* --kernel, or null for each CRC's best */

    /* Of the current input */
    const struct hash_request *request;
    enum access access;
    size_t most_layouts; /* how many of the plan's layouts may become candidates */
    size_t candidate_count;
    size_t likeliest;     /* whose value is shown if none matches */
    bool must_wait;       /* a second read must wait until the history is final */
    bool knows_parts;     /* a layout that was given could be right, so the parts are not a guess */
    size_t first, end;    /* the candidates that this read tries; none, once there is a result */
    struct trial *trials; /* for those candidates */
    size_t trials_made;
    struct candidate candidates[MOST_CANDIDATES];
    struct part_plan plan;
};

/* Whether several threads can share the hashing of one input. */
bool hasher_can_split(const struct hash_request *request);

/* Says why an input of this size can have no value, if that is so. */
struct error hasher_check_size(const struct hash_request *request, uint64_t size);

/* `size` is a hint, or SIZE_UNKNOWN. */
struct error hasher_begin(struct hasher *hasher, const struct hash_request *request, uint64_t size,
                          enum access access, const struct history *history);

/* Forgets the bytes of this read. */
void hasher_restart(struct hasher *hasher);

/* The trial that pieces go to; or null, unless this read has just one, and it takes pieces. */
struct trial *hasher_piecewise(struct hasher *hasher);

/* Takes the next bytes in order, which lie at `offset`. */
void hasher_update(struct hasher *hasher, uint64_t offset, struct block block);

/* Ends a read, of `size` bytes. Give it the same `result` each time. */
enum pass hasher_finish(struct hasher *hasher, uint64_t size, struct hash_result *result);

void hasher_free(struct hasher *hasher);

#endif
