/*
 * One job's file, from open to close: an input and its hashers. It is passive: a lane calls each
 * step, lends it a buffer, and runs the multibuffer after a read. It knows nothing of threads.
 *
 *     file_open
 *     file_take_piece, file_read_piece..., file_join_piece   for each piece, if the file is split
 *     file_end_pieces
 *     file_read, file_hash_block...                          what the pieces left, up to the end
 *     file_end_pass                                          the hasher may want another read
 *     file_close
 *
 * Pieces are taken in ascending order, so that a disk sees nearly sequential reads. A step that
 * fails records why in the job's result, and the later steps then do nothing.
 */
#ifndef ENGINE_FILE_H
#define ENGINE_FILE_H

#include "engine/hashers.h"
#include "engine/open.h"

/* How far one thread has got in reading a piece of a split file. */
struct reading {
    struct piece piece;
    uint64_t offset;   /* of its next read */
    uint64_t data_end; /* there is no hole before this */
    uint64_t hole_end; /* of a hole that runs on past the piece */
    int error;
    bool is_short; /* the file ended inside it */
};

/* Set `settings`, zero the rest, and use it for one job after another. */
struct file {
    const struct settings *settings;
    struct file *next; /* among its worker's spare ones */
    uint64_t position; /* of its job, in the ring */
    struct job *job;
    struct input input;
    uint64_t offset; /* every byte before it is hashed, or is in a taken piece */
    bool is_at_end;
    bool came_at_once; /* it is tiny, and one read gave all that its size promised */
    bool was_touched;  /* its time changed during a read that matched, so it is being read again */
    enum pass pass;    /* PASS_AGAIN until it has been read to its end */

    struct trial *split; /* the trial that takes the pieces; or null, if this pass reads in order */
    uint64_t data_end;   /* no hole lies between `offset` and this, as far as pieces have found */
    size_t pieces_out;   /* taken, and not yet joined */
    bool is_short;       /* the file ended before its size, so its pieces are of no use */

    enum access access;
    struct history history;
    struct hashers hashers;
};

/* Returns as open_job() does. */
enum slot_state file_open(struct file *file, struct job *job, enum visit visit,
                          const struct history *history);

/* The caller must hold a lock for these three. Joining returns the bytes of hole that it skips. */
bool file_has_pieces(const struct file *file);
bool file_take_piece(struct file *file, struct reading *reading, size_t size);
uint64_t file_join_piece(struct file *file, const struct reading *reading);

/* Hashes the next block or hole of a piece. Returns its size, or 0 when the piece is over. */
uint64_t file_read_piece(const struct file *file, struct reading *reading, struct buffer buffer,
                         struct multibuffer *multibuffer);

/* Call it once every taken piece has been joined. */
void file_end_pieces(struct file *file, struct buffer buffer);

/*
 * Roughly how many nanoseconds these bytes take to hash when no other file shares the vector's
 * lanes; or 0, if sharing would not make this file faster.
 */
uint64_t file_time_alone(const struct file *file, uint64_t bytes);

static inline bool file_gains_by_lanes(const struct file *file)
{
    return file_time_alone(file, MIB) > 0;
}

/* Whether its size says that there is more to read. A stream's says nothing. */
static inline bool file_promises_more(const struct file *file)
{
    return file->access != ACCESS_ONCE && file->offset < file->input.size && !file->is_at_end &&
           job_is_pending(file->job);
}

/* Reads the next block into the buffer. Returns its size, or 0 when the file is over. */
size_t file_read(struct file *file, struct buffer buffer, const uint8_t **data);

/* Hashes the block that file_read() gave, and writes it out for --tee. */
void file_hash_block(struct file *file, struct block block);

/* Returns true if the file is to be read again from its start. */
bool file_end_pass(struct file *file);

/* Returns SLOT_DONE, having ended the job, or SLOT_RETRY. */
enum slot_state file_close(struct file *file);

#endif
