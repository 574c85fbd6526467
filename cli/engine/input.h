/* One open input, and the only reads of data. Functions that fail set errno. */
#ifndef ENGINE_INPUT_H
#define ENGINE_INPUT_H

#include "base/macros.h"
#include "base/platform.h"

#include <stdint.h>
#include <sys/stat.h>

/* Above this size, a file is worth several threads. */
#define INPUT_LARGE_BYTES (4 * MIB)

static inline bool input_is_large_file(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size > (off_t)INPUT_LARGE_BYTES;
}

struct buffer {
    uint8_t *bytes;
    size_t size;
};

struct input {
    int fd;
    char *link; /* the target of a symbolic link, whose text is the input; or null */
    struct stat status;
    bool is_standard;
    bool is_direct;
    bool has_size;      /* a regular file or a block device */
    bool is_positional; /* read with pread(), so threads can share it */
    uint64_t origin;    /* where in the file it starts */
    uint64_t size;      /* from there on; only a hint, as files in /proc and /sys lie */
    struct {
        uint32_t backoff; /* how many reads go without it, after it has been in vain */
        uint32_t skips;   /* that are left of those */
    } spin;
};

/* Takes over a descriptor, and finds its type and size. */
bool input_open(struct input *input, int fd, bool is_standard);

/* Takes over a link's target. */
void input_open_link(struct input *input, char *target, const struct stat *status);

/* Narrows it to at most `length` bytes from `start`. */
void input_narrow(struct input *input, uint64_t start, uint64_t length);

bool input_bypass_cache(struct input *input);

/*
 * Reads up to `limit` bytes at `offset`, to somewhere in the buffer, and points `*data` at them.
 * Unless the input is positional, it reads whatever comes next.
 */
ssize_t input_read(const struct input *input, struct buffer buffer, uint64_t offset, uint64_t limit,
                   const uint8_t **data);

/*
 * Call it before each read in order. It waits a moment for a pipe's writer, without sleeping, and
 * returns the most that should be read.
 */
uint64_t input_await(struct input *input);

bool input_may_have_holes(const struct input *input);

/* The first stretch from `offset` on that may hold data. It starts at the size if there is none. */
struct extent input_find_data(const struct input *input, uint64_t offset);

/* Whether a regular file's size or time differ from when it was opened. */
bool input_has_changed(const struct input *input);

/* Takes the file's present time in place of that. Fails if its size has changed too. */
bool input_renew_time(struct input *input);

/* Standard input stays open, just after the `bytes` that were read. */
bool input_close(struct input *input, uint64_t bytes);

#endif
