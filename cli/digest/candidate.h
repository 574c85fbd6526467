/*
 * A candidate is one way in which a file's bytes could have the expected value: an algorithm, and
 * a cut into parts. A trial hashes a file for one candidate, by one of the methods of method.h.
 *
 * Every trial can take a file's bytes in order. Some can also take it in pieces, which several
 * threads hash at once.
 */
#ifndef DIGEST_CANDIDATE_H
#define DIGEST_CANDIDATE_H

#include "digest/multibuffer.h"
#include "digest/parts.h"
#include "digest/value.h"

struct candidate {
    const struct algorithm *algorithm;
    struct part_layout parts;
};

/* Zero it once, and use it for one file after another: it keeps what it has allocated. */
struct trial {
    struct candidate candidate;
    const struct part_plan *plan; /* as given to trial_begin() */
    const struct method *method;
    void *state; /* which only the method understands */
};

/*
 * Bytes that have been read. If `multibuffer` is set, their hashing may be left waiting in it. The
 * caller must then run it before it reuses the bytes, or does anything more with the trial.
 */
struct block {
    const uint8_t *data;
    size_t size;
    struct multibuffer *multibuffer;
};

/* A stretch of a file that one thread hashes. */
struct piece {
    uint64_t start;
    uint64_t end;
    /* The rest is the method's, and starts as zeros. */
    size_t index;       /* of the segment or the part that it belongs to */
    uint64_t remainder; /* of a CRC */
    void *state;        /* of another hash */
};

/*
 * Pass a `plan`, even an empty one, if the file may come in pieces. A CRC then also finds its value
 * for each of the plan's layouts. With null, the algorithm's simplest method is used.
 */
void trial_begin(struct trial *trial, struct candidate candidate, const struct part_plan *plan,
                 const char *kernel);

/* Takes the next bytes in order, which lie at `offset`. Every piece must have been joined. */
void trial_update(struct trial *trial, uint64_t offset, struct block block);

/* Whether the trial can split, extend and join pieces; and whether it can also extend by zeros. */
bool trial_takes_pieces(const struct trial *trial);
bool trial_skips_holes(const struct trial *trial);

/* These four are described in method.h. */
void trial_split(struct trial *trial, struct piece *piece, uint64_t file_size);
void trial_extend(const struct trial *trial, struct piece *piece, struct block block);
void trial_extend_zeros(const struct trial *trial, struct piece *piece, uint64_t count);
void trial_join(struct trial *trial, const struct piece *piece, uint64_t file_size);

/*
 * Returns the value, with its count of parts if that is wanted. A CRC with a plan has a value for
 * each layout, and returns the one that equals `expected`. If none does, it returns the value to
 * show: the first layout's if a count is wanted, or else that of the whole file.
 */
struct digest trial_finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                           bool wants_count);

/* Hashes bytes that are all in memory, with no parts. */
struct digest trial_hash(const struct algorithm *algorithm, const void *data, size_t size);

void trial_free(struct trial *trial);

#endif
