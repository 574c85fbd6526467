/*
 * A candidate is one way in which a file's bytes could have the expected value: an algorithm, and
 * a cut into parts. A trial hashes a file for one candidate.
 *
 * A multipart value is the hash of the parts' hashes. For a CRC, one trial gives it for every
 * layout of a plan (crc_parts.h). Any other hash needs a trial for each layout, and can't split a
 * part, but threads can hash several parts at once, each as one piece.
 */
#ifndef DIGEST_CANDIDATE_H
#define DIGEST_CANDIDATE_H

#include "digest/crc_parts.h"
#include "digest/multibuffer.h"

struct candidate {
    const struct algorithm *algorithm;
    struct part_layout parts;
};

/* Zero it once, and use it for one file after another: it keeps what it has allocated. */
struct trial {
    struct candidate candidate;
    /* Of a CRC */
    uint64_t crc;
    struct crc_parts crc_parts;
    /* Of another hash */
    void *state;      /* of the latest part, which stays open because the file may go on */
    uint8_t *digests; /* of the parts, end to end */
    size_t capacity;
    size_t count;      /* of the parts that have begun */
    uint64_t part_end; /* of the latest */
};

/* A CRC can be hashed in pieces only if it has a `plan`, which may be empty. Others ignore it. */
void trial_begin(struct trial *trial, struct candidate candidate, const struct part_plan *plan,
                 const char *kernel);

/*
 * Bytes that have been read. If there is a batch, hashing that can wait is left in it, for the
 * caller to run.
 */
struct block {
    const uint8_t *data;
    size_t size;
    struct multibuffer *multibuffer;
};

/* Takes the next bytes in order, which lie at `offset`. No piece may be out. */
void trial_update(struct trial *trial, uint64_t offset, struct block block);

/* If pieces can be of any size, holes can be left out too. */
static inline bool trial_takes_any_piece(const struct trial *trial)
{
    return trial->crc_parts.plan != NULL;
}

static inline bool trial_takes_pieces(const struct trial *trial)
{
    return trial_takes_any_piece(trial) || trial->candidate.parts.most_parts > 0;
}

/*
 * Pieces are claimed in ascending order, which may move their ends. Extending changes only the
 * piece, so threads can do that at once. Merging takes a piece back.
 */
void trial_split(struct trial *trial, struct piece *piece, uint64_t file_size);
void trial_extend(const struct trial *trial, struct piece *piece, struct block block);
void trial_join(struct trial *trial, const struct piece *piece, uint64_t file_size);

/*
 * Returns the value, with its count of parts if that is wanted. A CRC with a plan has several: then
 * this is the one that equals `expected`, or else the first of its kind, plain or multipart.
 */
struct digest trial_finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                           bool wants_count);

/* The plain value of bytes at hand. */
struct digest trial_hash(const struct algorithm *algorithm, const void *data, size_t size);

void trial_free(struct trial *trial);

#endif
