/* What Linux offers beyond POSIX, and then the fallbacks. */
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

size_t platform_terminal_columns(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static size_t online_cpu_count(void)
{
#ifdef _SC_NPROCESSORS_ONLN
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    if (count > 0)
        return (size_t)count;
#endif
    return 1;
}

#if defined(__linux__) && !defined(POSIX_ONLY)

#include <malloc.h>
#include <sched.h>
#include <sys/vfs.h>

size_t platform_cpu_count(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return online_cpu_count();
    return (size_t)CPU_COUNT(&allowed);
}

void platform_use_one_heap(void)
{
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
}

int platform_search_flags(void)
{
    return O_PATH | O_DIRECTORY;
}

mode_t platform_entry_type(const struct dirent *entry)
{
    return (mode_t)DTTOIF(entry->d_type);
}

struct extent platform_find_data(int fd, uint64_t offset)
{
    const off_t start = lseek(fd, (off_t)offset, SEEK_DATA);
    if (start < 0 && errno == ENXIO)
        return (struct extent){UINT64_MAX, UINT64_MAX};
    const off_t end = start >= (off_t)offset ? lseek(fd, start, SEEK_HOLE) : -1;
    if (end <= start)
        return (struct extent){offset, UINT64_MAX};
    return (struct extent){(uint64_t)start, (uint64_t)end};
}

/* tmpfs accepts O_DIRECT, but its files live in the page cache. Devices' nodes are on it too. */
static bool is_in_memory(int fd)
{
    enum { TMPFS = 0x01021994 };
    struct stat status;
    struct statfs system;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && fstatfs(fd, &system) == 0 &&
           system.f_type == TMPFS;
}

bool platform_set_direct(int fd, bool is_direct)
{
    if (is_direct && is_in_memory(fd)) {
        errno = ENOTSUP;
        return false;
    }
    const int flags = fcntl(fd, F_GETFL);
    if (flags >= 0 && fcntl(fd, F_SETFL, is_direct ? flags | O_DIRECT : flags & ~O_DIRECT) == 0)
        return true;
    if (errno == EINVAL)
        errno = ENOTSUP;
    return false;
}

void platform_expect_sequential(int fd)
{
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
}

/*
 * A writer that uses vmsplice() counts on the pipe's size to know when its pages have been read, so
 * a size that somebody chose is kept. 1 MiB is the most that Linux allows by default.
 */
void platform_enlarge_pipe(int fd)
{
    enum { DEFAULT_PAGES = 16, LARGE_BYTES = 1 << 20 };
    if (fcntl(fd, F_GETPIPE_SZ) == DEFAULT_PAGES * sysconf(_SC_PAGESIZE))
        fcntl(fd, F_SETPIPE_SZ, LARGE_BYTES);
}

#else

size_t platform_cpu_count(void)
{
    return online_cpu_count();
}

void platform_use_one_heap(void)
{
}

int platform_search_flags(void)
{
    return O_RDONLY | O_DIRECTORY;
}

mode_t platform_entry_type(const struct dirent *entry)
{
    (void)entry;
    return 0;
}

struct extent platform_find_data(int fd, uint64_t offset)
{
    (void)fd;
    return (struct extent){offset, UINT64_MAX};
}

bool platform_set_direct(int fd, bool is_direct)
{
    (void)fd;
    errno = ENOTSUP;
    return !is_direct;
}

void platform_expect_sequential(int fd)
{
    (void)fd;
}

void platform_enlarge_pipe(int fd)
{
    (void)fd;
}

#endif
