/* Reading from the device, past the page cache. Functions fail with errno. */
#ifndef BASE_DIRECT_H
#define BASE_DIRECT_H

#include <stdbool.h>
#include <sys/stat.h>

/* A direct read's buffer, offset and size are multiples of this. No device has larger sectors. */
#define DIRECT_ALIGNMENT ((size_t)64 << 10)

/* Fails unless the reads that follow will come from the device. */
bool direct_begin(int fd, const struct stat *status);
bool direct_end(int fd);

#endif
