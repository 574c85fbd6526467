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
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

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

bool platform_has_blocked(long *counter)
{
    struct rusage usage;
    const long before = *counter;
    *counter = getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw : before + 1;
    return *counter != before;
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
    madvise(memory, size, MADV_HUGEPAGE);
}

int platform_search_flags(void)
{
    return O_PATH | O_DIRECTORY;
}

/* No libc wraps openat2(), and musl has no header for it. */
int platform_open_beneath(int directory, const char *path, int flags)
{
#ifdef SYS_openat2
    enum { BENEATH = 0x08 };
    const struct {
        uint64_t flags, mode, resolve;
    } how = {(unsigned)flags | O_LARGEFILE, 0, BENEATH};
    return (int)syscall(SYS_openat2, directory, path, &how, sizeof how);
#else
    (void)directory, (void)path, (void)flags;
    errno = ENOSYS;
    return -1;
#endif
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

bool platform_has_blocked(long *counter)
{
    ++*counter;
    return true;
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
    (void)memory, (void)size;
}

int platform_search_flags(void)
{
    return O_RDONLY | O_DIRECTORY;
}

int platform_open_beneath(int directory, const char *path, int flags)
{
    (void)directory, (void)path, (void)flags;
    errno = ENOSYS;
    return -1;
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

void platform_expect_sequential(int fd)
{
    (void)fd;
}

void platform_enlarge_pipe(int fd)
{
    (void)fd;
}

#endif
