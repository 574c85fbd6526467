/* System calls that wait out EINTR and EAGAIN. They fail as the originals do, with errno. */
#ifndef BASE_IO_H
#define BASE_IO_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

ssize_t io_read(int fd, void *buffer, size_t size);
ssize_t io_read_at(int fd, void *buffer, size_t size, uint64_t offset);
bool io_write_all(int fd, const void *data, size_t size);
bool io_sync(int fd);
bool io_close(int fd);

/* Closes a descriptor whose fate no longer matters, and keeps errno. Ignores a negative one. */
void io_discard(int fd);

/* After a failed call: whether to repeat it, having waited for the poll() `events` if need be. */
bool io_should_retry(int fd, short events);

/* Waits up to that long, and returns whether a read would then return at once. */
bool io_is_ready(int fd, int milliseconds);

/* How many more descriptors the process may open, counting no further than `enough`. */
size_t io_spare_descriptors(size_t enough);

#endif
