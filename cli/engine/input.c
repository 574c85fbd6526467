/* Opening, measuring and reading an input. */
#include "engine/input.h"

#include "base/clock.h"
#include "base/direct.h"
#include "base/io.h"
#include "base/stamp.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A block device's size is not in its status, and standard input may be partly read. */
static void measure(struct input *input)
{
    const bool is_device = S_ISBLK(input->status.st_mode);
    if (!is_device && !S_ISREG(input->status.st_mode))
        return;
    const off_t origin = input->is_standard ? lseek(input->fd, 0, SEEK_CUR) : 0;
    const off_t end = is_device ? lseek(input->fd, 0, SEEK_END) : input->status.st_size;
    if (origin < 0 || end < 0)
        return;
    input->has_size = true;
    input->origin = (uint64_t)origin;
    input->size = end > origin ? (uint64_t)(end - origin) : 0;
    /* Some of the small files that the kernel makes up refuse pread(). */
    input->is_positional = is_device || input->size > INPUT_LARGE_BYTES;
}

bool input_open(struct input *input, int fd, bool is_standard)
{
    *input = (struct input){.fd = fd, .is_standard = is_standard};
    if (fstat(fd, &input->status) != 0) {
        io_discard(is_standard ? -1 : fd);
        return false;
    }
    measure(input);
    if (input->is_positional)
        platform_expect_sequential(fd);
    return true;
}

void input_open_link(struct input *input, char *target, const struct stat *status)
{
    *input = (struct input){.fd = -1, .status = *status, .has_size = true, .size = strlen(target)};
    input->link = target;
}

void input_narrow(struct input *input, uint64_t start, uint64_t length)
{
    start = MIN(start, input->size);
    input->origin += start;
    input->size = MIN(length, input->size - start);
    input->is_positional = true;
}

bool input_bypass_cache(struct input *input)
{
    input->is_direct = direct_begin(input->fd, &input->status);
    input->is_positional = true;
    return input->is_direct;
}

/* Reads whole sectors, and passes over the bytes that come before `offset`. */
static ssize_t read_direct(const struct input *input, struct buffer buffer, uint64_t offset,
                           uint64_t limit, const uint8_t **data)
{
    const uint64_t position = input->origin + offset;
    const size_t before = (size_t)(position % DIRECT_ALIGNMENT);
    const size_t wanted = (size_t)MIN(limit, buffer.size - before);
    const ssize_t count = io_read_at(
        input->fd, buffer.bytes, ROUND_UP(before + wanted, DIRECT_ALIGNMENT), position - before);
    if (count <= 0)
        return count;
    if ((size_t)count > before) {
        *data += before;
        return (ssize_t)MIN(wanted, (size_t)count - before);
    }
    /*
     * Either the file has ended, or the read was short. A read at the exact offset tells which.
     * If that is refused as unaligned, we take it for the end only if the size agrees.
     */
    const ssize_t rest = io_read_at(input->fd, buffer.bytes, wanted, position);
    return rest < 0 && errno == EINVAL && offset >= input->size ? 0 : rest;
}

ssize_t input_read(const struct input *input, struct buffer buffer, uint64_t offset, uint64_t limit,
                   const uint8_t **data)
{
    *data = input->link ? (const uint8_t *)input->link + offset : buffer.bytes;
    if (input->link)
        return (ssize_t)MIN(limit, input->size - offset);
    if (input->is_direct)
        return read_direct(input, buffer, offset, limit, data);
    const size_t wanted = (size_t)MIN(limit, buffer.size);
    return input->is_positional
               ? io_read_at(input->fd, buffer.bytes, wanted, input->origin + offset)
               : io_read(input->fd, buffer.bytes, wanted);
}

/*
 * A pipe holds so little that waking its reader can take longer than filling it, so we poll. If the
 * writer is slow, or needs this CPU, that is a waste, and each failure makes it rarer. A rare try
 * lasts longer, because by then the writer sleeps too, and its CPU may be slow to wake.
 */
static bool spin(struct input *input)
{
    enum { MOST_BACKOFF = 1024 };
    const uint64_t end = clock_now() + MILLISECOND / 10 + input->spin.backoff * MILLISECOND / 2000;
    while (!io_is_ready(input->fd)) {
        if (clock_now() > end) {
            input->spin.skips = input->spin.backoff =
                MIN(2 * input->spin.backoff + 1, MOST_BACKOFF);
            return false;
        }
    }
    input->spin.backoff = 0;
    return true;
}

/* A read wakes the writer only as it ends. After half of a pipe, that overlaps with the rest. */
uint64_t input_await(struct input *input)
{
    enum { HALF_OF_A_PIPE = 8 }; /* pages */
    if (!S_ISFIFO(input->status.st_mode))
        return UINT64_MAX;
    if (input->spin.skips > 0) {
        input->spin.skips--;
        return UINT64_MAX;
    }
    if (io_is_ready(input->fd) || !spin(input))
        return UINT64_MAX;
    return HALF_OF_A_PIPE * (uint64_t)sysconf(_SC_PAGESIZE);
}

bool input_may_have_holes(const struct input *input)
{
    enum { BLOCK_BYTES = 512 };
    return !input->is_direct && input_is_large_file(&input->status) &&
           input->status.st_blocks < input->status.st_size / BLOCK_BYTES;
}

struct extent input_find_data(const struct input *input, uint64_t offset)
{
    if (!input_may_have_holes(input))
        return (struct extent){offset, UINT64_MAX};
    const struct extent data = platform_find_data(input->fd, input->origin + offset);
    return (struct extent){MIN(data.start - input->origin, input->size), data.end - input->origin};
}

bool input_has_changed(const struct input *input)
{
    struct stat now;
    return S_ISREG(input->status.st_mode) &&
           (fstat(input->fd, &now) != 0 || !stamp_equals(stamp_of(&now), stamp_of(&input->status)));
}

bool input_renew_time(struct input *input)
{
    struct stat now;
    if (fstat(input->fd, &now) != 0 || now.st_size != input->status.st_size)
        return false;
    input->status = now;
    return true;
}

bool input_close(struct input *input, uint64_t bytes)
{
    if (input->link) {
        free(input->link);
        return true;
    }
    if (!input->is_standard)
        return io_close(input->fd);
    if (input->is_direct && !direct_end(input->fd))
        return false;
    return !input->is_positional || lseek(input->fd, (off_t)(input->origin + bytes), SEEK_SET) >= 0;
}
