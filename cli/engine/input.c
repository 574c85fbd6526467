/* Opening, measuring and reading an input. */
#include "engine/input.h"

#include "base/io.h"
#include "base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Direct reads must be aligned to the device's blocks: in memory, in the file and in size. */
#define INPUT_ALIGNMENT ((size_t)4096)

bool buffer_init(struct buffer *buffer, size_t size, bool is_for_direct_reads)
{
    const size_t aligned = (size + INPUT_ALIGNMENT - 1) / INPUT_ALIGNMENT * INPUT_ALIGNMENT;
    buffer->bytes = aligned_alloc(INPUT_ALIGNMENT, aligned);
    buffer->size = is_for_direct_reads ? aligned : size;
    return buffer->bytes != NULL;
}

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

static bool adopt(struct input *input, int fd, bool is_standard, const struct stat *status)
{
    *input = (struct input){.fd = fd, .is_standard = is_standard};
    if (status) {
        input->status = *status;
    } else if (fstat(fd, &input->status) != 0) {
        io_discard(is_standard ? -1 : fd);
        return false;
    }
    measure(input);
    if (input->is_positional)
        platform_expect_sequential(fd);
    return true;
}

bool input_open(struct input *input, int directory, const char *path, int flags,
                const struct stat *status)
{
    const int fd = path_open(directory, path, O_RDONLY | flags);
    return fd >= 0 && adopt(input, fd, false, status);
}

bool input_open_standard(struct input *input)
{
    return adopt(input, io_standard_input(), true, NULL);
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
    input->is_direct = platform_set_direct(input->fd, true);
    input->is_positional = true;
    return input->is_direct;
}

ssize_t input_read(const struct input *input, struct buffer buffer, uint64_t offset, uint64_t limit,
                   const uint8_t **data)
{
    *data = buffer.bytes;
    if (!input->is_positional)
        return io_read(input->fd, buffer.bytes, (size_t)MIN(limit, buffer.size));

    const size_t unit = input->is_direct ? INPUT_ALIGNMENT : 1;
    const uint64_t position = input->origin + offset;
    const size_t before = (size_t)(position % unit);
    const size_t wanted = (size_t)MIN(limit, buffer.size - before);
    const size_t asked = (before + wanted + unit - 1) / unit * unit;
    const ssize_t count = io_read_at(input->fd, buffer.bytes, asked, position - before);
    if (count < 0)
        return -1;
    *data += before;
    return (size_t)count > before ? (ssize_t)MIN(wanted, (size_t)count - before) : 0;
}

/*
 * True if a read had room for more and stopped at the size of a file that is really stored, unlike
 * those in /proc and /sys. That spares a small file one system call in five.
 */
bool input_is_exhausted(const struct input *input, uint64_t offset, struct buffer buffer)
{
    return input->has_size && input->status.st_blocks > 0 && offset > 0 && offset == input->size &&
           offset < buffer.size;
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
    const struct stat *before = &input->status;
    struct stat now;
    if (!input_is_large_file(before))
        return false;
    return fstat(input->fd, &now) != 0 || now.st_size != before->st_size ||
           now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != before->st_mtim.tv_nsec;
}

bool input_close(struct input *input, uint64_t bytes)
{
    if (!input->is_standard)
        return io_close(input->fd);
    if (input->is_direct && !platform_set_direct(input->fd, false))
        return false;
    return !input->is_positional || lseek(input->fd, (off_t)(input->origin + bytes), SEEK_SET) >= 0;
}
