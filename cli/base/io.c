/* Reading, writing and closing descriptors, and the three standard ones. */
#include "base/io.h"

#include "base/features.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

/* This is global because the process has only one standard input. */
static bool input_is_closed;
static atomic_bool input_was_missed;

/* After a failed call: whether to repeat it, having waited for the poll() `events` if need be. */
static bool should_retry(int fd, short events)
{
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = fd, .events = events}, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

ssize_t io_read(int fd, void *buffer, size_t size)
{
    ssize_t count;
    do
        count = read(fd, buffer, size);
    while (count < 0 && should_retry(fd, POLLIN));
    return count;
}

ssize_t io_read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
    ssize_t count;
    do
        count = pread(fd, buffer, size, (off_t)offset);
    while (count < 0 && should_retry(fd, POLLIN));
    return count;
}

bool io_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count == 0)
            errno = ENOSPC;
        if (count > 0)
            done += (size_t)count;
        else if (!should_retry(fd, POLLOUT))
            return false;
    }
    return true;
}

bool io_sync(int fd)
{
#ifdef HAVE_FULL_SYNC
    /*
     * On macOS, fsync() leaves the data in the drive's own cache, and only this flushes that. A
     * file system that lacks it gets fsync().
     */
    if (fcntl(fd, F_FULLFSYNC) == 0)
        return true;
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL && errno != EINTR)
        return false;
#endif
    while (fsync(fd) != 0) {
        if (errno != EINTR)
            return false;
    }
    return true;
}

bool io_close(int fd)
{
    /* The descriptor is gone even after EINTR, and may already be another thread's. */
    return close(fd) == 0 || errno == EINTR;
}

void io_discard(int fd)
{
    const int error = errno;
    if (fd >= 0)
        close(fd);
    errno = error;
}

bool io_is_ready(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}

size_t io_spare_descriptors(size_t enough)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return 0;
    size_t spare = 0;
    for (int fd = 0; spare < enough && (rlim_t)fd < limit.rlim_cur; fd++)
        spare += fcntl(fd, F_GETFD) < 0;
    return spare;
}

bool io_reserve_standard(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) >= 0)
            continue;
        if (fd == STDIN_FILENO)
            input_is_closed = true;
        /*
         * A directory fails both reads and writes. With the usual /dev/null in its place,
         * /dev/stdin would have a sum, and writes to /dev/stdout would succeed.
         */
        if (open("/", O_RDONLY) != fd)
            return false;
    }
    return true;
}

int io_standard_input(void)
{
    if (!input_is_closed)
        return STDIN_FILENO;
    input_was_missed = true;
    return -1;
}

bool io_standard_input_was_missed(void)
{
    return input_was_missed;
}
