/*
 * A system may accept a request for direct reads, and still serve them from its cache. macOS does,
 * and so do tmpfs, ext4 with data=journal, and btrfs for compressed or tiny files. So we also drop
 * the file from the cache. Unless the kernel vouches for direct reads of that file, we then check
 * that none of it has stayed there.
 */
#include "base/direct.h"

#include "base/features.h"
#include "base/io.h"
#include "base/macros.h"
#include "base/text.h"

#include <errno.h>

static bool refuse(void)
{
    errno = ENOTSUP;
    return false;
}

#if defined(HAVE_O_DIRECT) || defined(HAVE_NOCACHE)

enum support {
    SUPPORT_NONE,
    SUPPORT_UNKNOWN, /* so look whether the file stays cached */
    SUPPORT_ASSUMED, /* it is unknown, and this user is not allowed to look */
    SUPPORT_SURE,
};

#ifdef HAVE_STATX

#include <sys/ioctl.h>
#include <sys/vfs.h>

/* Linux tells from 6.1 on, for some file systems. Most libcs don't declare these fields yet. */
static enum support ask_kernel(int fd)
{
    enum { DIOALIGN = 0x2000, MASK_WORD = 0, OFFSET_ALIGN_WORD = 39 };
    _Alignas(uint64_t) uint32_t answer[64] = {0}; /* struct statx */
    if (syscall(SYS_statx, fd, "", AT_EMPTY_PATH, DIOALIGN, answer) != 0 ||
        !(answer[MASK_WORD] & DIOALIGN))
        return SUPPORT_UNKNOWN;
    return answer[OFFSET_ALIGN_WORD] > 0 ? SUPPORT_SURE : SUPPORT_NONE;
}

/* A tiny file may lie among the file system's own records, whose cache can't be dropped. */
static bool is_inline(int fd)
{
    enum { DATA_INLINE = 0x200 };
    struct {
        uint64_t start, length;
        uint32_t flags, found, room, reserved;
        uint64_t extent[5];
        uint32_t extent_flags, extent_reserved[3];
    } map = {.length = 1, .room = 1}; /* struct fiemap, and one struct fiemap_extent */
    return syscall(SYS_ioctl, fd, _IOWR('f', 11, uint64_t[4]), &map) == 0 &&
           (map.extent_flags & DATA_INLINE);
}

/* ZFS serves direct reads from a cache of its own, even where the kernel vouches for them. */
static enum support support_for(int fd, const struct stat *status)
{
    enum { TMPFS = 0x01021994, ZFS = 0x2fc12fc1, OVERLAY = 0x794c7630 };
    const enum support support = ask_kernel(fd);
    struct statfs system;
    if (fstatfs(fd, &system) != 0 || system.f_type == TMPFS || system.f_type == ZFS)
        return SUPPORT_NONE;
    if (support != SUPPORT_UNKNOWN)
        return support;
    if (is_inline(fd))
        return SUPPORT_NONE;
    /*
     * To anyone but root and the owner, mincore() says that everything is cached. An overlay may
     * hide a tmpfs, so there that answer is taken, and the file is refused.
     */
    const bool may_look = geteuid() == 0 || geteuid() == status->st_uid;
    return may_look || system.f_type == OVERLAY ? SUPPORT_UNKNOWN : SUPPORT_ASSUMED;
}

#else

#include <sys/mount.h>
#include <sys/param.h>

/* ZFS has a cache of its own. */
static enum support support_for(int fd, const struct stat *status)
{
    struct statfs system;
    (void)status;
    return fstatfs(fd, &system) != 0 || text_equals(system.f_fstypename, "tmpfs") ||
                   text_equals(system.f_fstypename, "zfs")
               ? SUPPORT_NONE
               : SUPPORT_UNKNOWN;
}

#endif

/* Pages outlive a drop if they are the file's only home, or if some process has them mapped. */
static bool stays_cached(int fd, off_t size)
{
    enum { WINDOW_PAGES = 4096 };
    const off_t page = sysconf(_SC_PAGESIZE);
    int is_cached = 0;
    for (off_t start = 0; start < size && !is_cached; start += WINDOW_PAGES * page) {
        const size_t length = (size_t)MIN(size - start, WINDOW_PAGES * page);
        void *window = mmap(NULL, length, PROT_READ, MAP_SHARED, fd, start);
        if (window == MAP_FAILED)
            return errno != ENODEV; /* what can't be mapped has no page cache */
#ifndef HAVE_READ_ADVICE
        msync(window, length, MS_SYNC | MS_INVALIDATE); /* the one way to drop them */
#endif
        unsigned char pages[WINDOW_PAGES] = {0};
        is_cached = mincore(window, length, (void *)pages) != 0;
        for (size_t i = 0; i < WINDOW_PAGES; i++)
            is_cached |= pages[i] & 1;
        munmap(window, length);
    }
    return is_cached;
}

/* Only clean pages can be dropped. A read-only file system may have no way to sync. */
static bool drop_cache(int fd)
{
    if (!io_sync(fd) && errno != EINVAL && errno != EROFS && errno != ENOTSUP)
        return false;
#ifdef HAVE_READ_ADVICE
    errno = posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    return errno == 0;
#else
    return true;
#endif
}

static bool set_direct(int fd, bool is_direct)
{
#ifdef HAVE_NOCACHE
    return fcntl(fd, F_NOCACHE, (int)is_direct) != -1;
#else
    const int flags = fcntl(fd, F_GETFL);
    if (flags >= 0 && fcntl(fd, F_SETFL, is_direct ? flags | O_DIRECT : flags & ~O_DIRECT) == 0)
        return true;
    return errno == EINVAL && refuse();
#endif
}

bool direct_begin(int fd, const struct stat *status)
{
    /* This comes first, as a file is not inline until it has been written out. */
    if (!drop_cache(fd))
        return false;
#ifdef HAVE_O_DIRECT
    const enum support support = S_ISBLK(status->st_mode) ? SUPPORT_SURE : support_for(fd, status);
#else
    const enum support support = S_ISBLK(status->st_mode) ? SUPPORT_NONE : support_for(fd, status);
#endif
    if (support == SUPPORT_NONE ||
        (support == SUPPORT_UNKNOWN && stays_cached(fd, status->st_size)))
        return refuse();
    return set_direct(fd, true);
}

bool direct_end(int fd)
{
    return set_direct(fd, false);
}

#else

bool direct_begin(int fd, const struct stat *status)
{
    (void)fd, (void)status;
    return refuse();
}

bool direct_end(int fd)
{
    (void)fd;
    return true;
}

#endif
