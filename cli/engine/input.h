/* One open input, and the only reads of data. Functions that fail set errno. */
#ifndef ENGINE_INPUT_H
#define ENGINE_INPUT_H

#include "base/macros.h"
#include "engine/relay.h"

#include <stdint.h>
#include <sys/stat.h>

/* Above this size, a file is worth several threads, and a warning if it changes. */
#define INPUT_LARGE_BYTES MIB

static inline bool input_is_large_file(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size > (off_t)INPUT_LARGE_BYTES;
}

/* Direct reads must be aligned to the device's blocks: in memory, in the file and in size. */
#define INPUT_ALIGNMENT ((size_t)4096)

struct buffer {
    uint8_t *bytes;
    size_t size;
};

struct input {
    int fd;
    struct stat status;
    bool is_standard;
    bool is_direct;
    bool has_size;      /* a regular file or a block device */
    bool is_positional; /* read with pread(), so threads can share it */
    uint64_t origin;    /* where in the file it starts */
    uint64_t size;      /* from there on; a hint, as /proc and /sys show */
    struct relay relay;
};

/* Takes over `fd`, even if it fails. `status` may be null. */
bool input_adopt(struct input *input, int fd, bool is_standard, const struct stat *status);

/* Narrows it to at most `length` bytes from `start`. */
void input_narrow(struct input *input, uint64_t start, uint64_t length);

bool input_bypass_cache(struct input *input);

/*
 * Reads up to `limit` bytes at `offset`, to somewhere in the buffer, and points `*data` at them.
 * Unless the input is positional, it reads whatever comes next.
 */
ssize_t input_read(struct input *input, struct buffer buffer, uint64_t offset, uint64_t limit,
                   const uint8_t **data);

/* Whether it is plain, without one more read, that the input ends at `offset`. */
bool input_is_exhausted(const struct input *input, uint64_t offset, struct buffer buffer);

bool input_may_have_holes(const struct input *input);

/* Whether a large regular file's size or time differ from when it was opened. */
bool input_has_changed(const struct input *input);

/* Standard input stays open, just after the `bytes` that were read. */
bool input_close(struct input *input, uint64_t bytes);

#endif
