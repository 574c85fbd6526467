/*
 * One job's file, from open to close: an input and its hasher. It is passive: the scheduler calls
 * each step, and it knows nothing of threads.
 *
 *     file_open
 *     file_claim, file_read_chunk..., file_merge    for each chunk, if it is split
 *     file_end_chunks
 *     file_read_next...                             whatever the chunks left, up to the end
 *     file_end_pass                                 the search for an ETag may go round again
 *     file_close
 *
 * Chunks are claimed in ascending order, so that a disk sees nearly sequential reads. A step that
 * fails records why in the job's result, and the later steps then do nothing.
 */
#ifndef ENGINE_FILE_H
#define ENGINE_FILE_H

#include "engine/admit.h"

/* A stretch of a split file, which one thread reads. */
struct chunk {
    struct piece piece;
    uint64_t offset;   /* of its next read */
    uint64_t data_end; /* there is no hole before this */
    uint64_t hole_end; /* of a hole that runs on past the chunk */
    int error;
    bool is_short; /* the file ended inside it */
};

struct file {
    const struct settings *settings;
    struct hasher hasher;

    /* Of the open job */
    struct job *job;
    struct input input;
    uint64_t offset; /* every byte before it is hashed, or is in a claimed chunk */
    bool is_at_end;
    bool came_at_once; /* one read gave all that its size promised */
    bool is_hashed;
    enum reading reading;
    uint64_t data_end; /* the furthest of any chunk's */
    size_t chunks_out; /* claimed, and not yet merged */
    bool is_short;     /* the file ended before its size, so its chunks are of no use */
};

void file_init(struct file *file, const struct settings *settings);
void file_free(struct file *file);

/* Returns as admit() does. */
enum slot_state file_open(struct file *file, struct job *job, bool may_block);

/* Whether this pass over the file is in chunks. */
bool file_is_split(const struct file *file);

/* The caller must hold a lock for these three. Merging returns the bytes of hole that it skips. */
bool file_has_chunks(const struct file *file);
bool file_claim(struct file *file, struct chunk *chunk, size_t size);
uint64_t file_merge(struct file *file, const struct chunk *chunk);

/* Hashes the next block or hole of a chunk. Returns its size, or 0 when the chunk is over. */
uint64_t file_read_chunk(const struct file *file, struct chunk *chunk, struct buffer buffer);

/* Once every claimed chunk has been merged. */
void file_end_chunks(struct file *file, struct buffer buffer);

/* Whether its reads, one by one, say how fast the storage is. A stream's say nothing. */
bool file_shows_storage(const struct file *file);

/* Waits up to that long, and returns whether file_read_next() would then return at once. */
bool file_is_ready(const struct file *file, int milliseconds);

/* Hashes the next block, and copies it for --tee. Returns its size, or 0 when the file is over. */
size_t file_read_next(struct file *file, struct buffer buffer);

/* Fills in the job's result, or returns true if the file is to be read again from its start. */
bool file_end_pass(struct file *file);

/* Ends the job. A file that was not read to its end has failed. */
void file_close(struct file *file);

#endif
