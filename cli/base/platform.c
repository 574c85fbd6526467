/* Each function uses what features.h has found, or else a fallback. */
#include "base/platform.h"

#include "base/features.h"
#include "base/io.h"
#include "base/linux.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/size.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

size_t platform_terminal_columns(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static size_t allowed_cpus(void)
{
#ifdef HAVE_AFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

void platform_use_one_heap(void)
{
#ifdef HAVE_ARENA_LIMIT
    mallopt(M_ARENA_MAX, 1);
#endif
}

long platform_block_count(long previous)
{
#ifdef HAVE_THREAD_USAGE
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) == 0)
        return usage.ru_nvcsw;
#endif
    return previous + 1;
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
#ifdef HAVE_HUGE_PAGES
    madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

int platform_search_flags(void)
{
#ifdef HAVE_PATH_DESCRIPTORS
    return O_PATH | O_DIRECTORY;
#else
    return O_RDONLY | O_DIRECTORY;
#endif
}

/* No libc wraps openat2(), and musl has no header for it. */
int platform_open_beneath(int directory, const char *path, int flags)
{
#ifdef HAVE_OPENAT2
    enum { BENEATH = 0x08 };
    /* Unlike openat(), it refuses these beside O_PATH, and a directory needs neither. */
    flags = flags & O_DIRECTORY ? flags & ~O_NOCTTY : flags | O_LARGEFILE;
    const struct {
        uint64_t flags, mode, resolve;
    } how = {(unsigned)flags, 0, BENEATH};
    return (int)syscall(SYS_openat2, directory, path, &how, sizeof how);
#else
    (void)directory, (void)path, (void)flags;
    errno = ENOSYS;
    return -1;
#endif
}

mode_t platform_entry_type(const struct dirent *entry)
{
#ifdef HAVE_ENTRY_TYPES
    return (mode_t)DTTOIF(entry->d_type);
#else
    (void)entry;
    return 0;
#endif
}

bool platform_is_mount_point(int fd, bool if_unknown)
{
#ifdef HAVE_STATX
    linux_statx status = {0};
    if (linux_fstatx(fd, AT_STATX_DONT_SYNC, 0, &status) == 0 &&
        (status.stx_attributes_mask & STATX_ATTR_MOUNT_ROOT))
        return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
#else
    (void)fd;
#endif
    return if_unknown;
}

#ifdef HAVE_ACL_ATTRIBUTE
#define ACL_ATTRIBUTE "system.posix_acl_access"

static bool means_no_acl(int error)
{
    return error == ENODATA || error == ENOTSUP;
}

/* Removes the ACL that a new file may have inherited from its directory. */
static bool remove_acl(int fd)
{
    return fgetxattr(fd, ACL_ATTRIBUTE, NULL, 0) < 0 ? means_no_acl(errno)
                                                     : fremovexattr(fd, ACL_ATTRIBUTE) == 0;
}
#endif

bool platform_copy_acl(const char *path, int fd, bool *has_acl)
{
#ifdef HAVE_ACL_ATTRIBUTE
    enum { MOST_ATTRIBUTE_BYTES = 64 << 10 };
    void *acl = xmalloc(MOST_ATTRIBUTE_BYTES);
    const ssize_t size = getxattr(path, ACL_ATTRIBUTE, acl, MOST_ATTRIBUTE_BYTES);
    *has_acl = size > 0;
    const bool is_teed = *has_acl ? fsetxattr(fd, ACL_ATTRIBUTE, acl, (size_t)size, 0) == 0
                                  : (size == 0 || means_no_acl(errno)) && remove_acl(fd);
    free(acl);
    return is_teed;
#else
    (void)path, (void)fd;
    *has_acl = false;
    return true;
#endif
}

struct extent platform_find_data(int fd, uint64_t offset)
{
#ifdef HAVE_HOLES
    off_t start = (off_t)offset;
    off_t end = lseek(fd, start, SEEK_HOLE);
    if (end == start) {
        start = lseek(fd, start, SEEK_DATA);
        if (start < 0 && errno == ENXIO)
            return (struct extent){UINT64_MAX, UINT64_MAX};
        end = start >= (off_t)offset ? lseek(fd, start, SEEK_HOLE) : start;
    }
    if (end > start)
        return (struct extent){(uint64_t)start, (uint64_t)end};
#else
    (void)fd;
#endif
    return (struct extent){offset, UINT64_MAX};
}

void platform_expect_sequential(int fd)
{
#ifdef HAVE_READ_ADVICE
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
#else
    (void)fd;
#endif
}

/*
 * Only a pipe of the default size is enlarged, as any other size was somebody's choice. 1 MiB is
 * the most that Linux allows by default.
 */
void platform_enlarge_pipe(int fd)
{
#ifdef HAVE_PIPE_SIZES
    enum { DEFAULT_PAGES = 16, LARGE_BYTES = 1 << 20 };
    if (fcntl(fd, F_GETPIPE_SZ) == DEFAULT_PAGES * sysconf(_SC_PAGESIZE))
        fcntl(fd, F_SETPIPE_SZ, LARGE_BYTES);
#else
    (void)fd;
#endif
}

/* ---- A container's CPU quota, which Linux keeps in control groups of two versions */

enum { TEXT_BYTES = 4096 };

/* Leaves the text empty if it can't be read. */
static void read_text(const char *path, char text[TEXT_BYTES])
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t count = fd >= 0 ? io_read(fd, text, TEXT_BYTES - 1) : 0;
    text[MAX(count, 0)] = '\0';
    io_discard(fd);
}

static void read_setting(const char *root, const char *group, const char *name,
                         char text[TEXT_BYTES])
{
    char path[2 * TEXT_BYTES];
    text[0] = '\0';
    if (snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", root, group, name) > 0)
        read_text(path, text);
}

/* In CPUs, rounded up. Version 2 has `QUOTA PERIOD` in one file. No limit is `max`, or -1. */
static size_t quota_of(const char *group, bool is_version_2)
{
    char text[TEXT_BYTES];
    uint64_t quota;
    uint64_t period;
    read_setting(is_version_2 ? "" : "/cpu", group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us",
                 text);
    const char *rest = size_scan(text, UNITS_NONE, &quota);
    if (rest && !is_version_2) {
        read_setting("/cpu", group, "cpu.cfs_period_us", text);
        rest = text;
    }
    if (!rest || !size_scan(rest + text_leading_blanks(rest), UNITS_NONE, &period) || period == 0)
        return SIZE_MAX;
    return (size_t)MIN(MAX((quota + period - 1) / period, 1), SIZE_MAX);
}

/* Each line is `ID:CONTROLLERS:GROUP`, with no controllers for version 2. Parents count too. */
size_t platform_cpu_count(void)
{
    char groups[TEXT_BYTES];
    size_t cpus = allowed_cpus();
    read_text("/proc/self/cgroup", groups);
    char *state;
    for (char *line = strtok_r(groups, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        char *group = strchr(line, '/');
        const bool is_version_2 = text_starts_with(line, "0::");
        if (!group || !(is_version_2 || strstr(line, ":cpu:") || strstr(line, ":cpu,") ||
                        strstr(line, ",cpu:")))
            continue;
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            const size_t quota = quota_of(group, is_version_2);
            cpus = MIN(cpus, quota);
        }
    }
    return cpus;
}
