/*
 * A method is a way to hash a file: in order and, for some, in pieces. An algorithm's row names its
 * methods, and a trial calls one of them without knowing which.
 *
 *     method              takes                            a piece is      holes are
 *     method_crc          a CRC                            -               read
 *     method_crc_pieces   a CRC, and S3's composites too   any stretch     skipped
 *     method_hash         any hash_ops                     -               read
 *     method_multipart    any hash_ops, for one layout     a whole part    read
 *     method_tree         BLAKE3                           a subtree       read
 */
#ifndef DIGEST_METHOD_H
#define DIGEST_METHOD_H

#include "digest/candidate.h"

struct method {
    /* Make and free `trial->state`, which serves file after file while the algorithm stays. */
    void *(*create)(const struct algorithm *algorithm, const char *kernel);
    void (*destroy)(struct trial *trial);

    /* Forgets the last file, which may have been left unfinished. */
    void (*reset)(struct trial *trial);
    /* As trial_update(). It may follow the pieces, as a file can be longer than its size said. */
    void (*update)(struct trial *trial, uint64_t offset, struct block block);
    /* As trial_finish(). */
    struct digest (*finish)(struct trial *trial, uint64_t file_size, const struct digest *expected,
                            bool wants_count);

    /*
     * The rest are null if the method takes no pieces. Only one thread at a time splits or joins.
     *
     * Begins a piece. They begin in ascending order, each where the last one ended. The caller
     * proposes an end, and the method may move it either way, to where it can cut the file.
     */
    void (*split)(struct trial *trial, struct piece *piece, uint64_t file_size);
    /* Hashes a piece's next bytes. It changes only the piece, so threads can call it at once. */
    void (*extend)(const struct trial *trial, struct piece *piece, struct block block);
    /*
     * Likewise for a hole; or null, if the zeros must be read and hashed. A method that has it must
     * also allow gaps between pieces and after the last, and count them as zeros.
     */
    void (*extend_zeros)(const struct trial *trial, struct piece *piece, uint64_t count);
    /*
     * Adds a piece to the trial, and frees what the piece holds. Each is joined once, in any order.
     * So is one whose read failed or fell short, but then the trial is never finished.
     */
    void (*join)(struct trial *trial, const struct piece *piece, uint64_t file_size);
};

extern const struct method method_crc, method_crc_pieces, method_hash, method_multipart,
    method_tree;

/* Gives a hash's state its next bytes, by way of the block's multibuffer if it can use one. */
void method_feed(const struct algorithm *algorithm, void *state, struct block block);

#endif
