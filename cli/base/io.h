/* Descriptors. These calls wait out EINTR and EAGAIN, and otherwise fail with errno. */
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

/* Whether a read would return at once. */
bool io_is_ready(int fd);

/* How many more descriptors the process may open, counting no further than `enough`. */
size_t io_spare_descriptors(size_t enough);

/* Occupies any closed standard descriptor, so that no file lands there. Writes to it still fail. */
bool io_reserve_standard(void);

/* Standard input, or -1 if it was closed, so that every use fails with EBADF. */
int io_standard_input(void);

/* Whether io_standard_input() ever returned -1. */
bool io_standard_input_was_missed(void);

#endif
