/*
 * A system may accept a request for direct reads, and still serve them from its cache. macOS does,
 * and so do tmpfs, ext4 with data=journal, and btrfs for compressed or tiny files. So we also drop
 * the file from the cache. Unless the kernel vouches for direct reads of that file, we then check
 * that none of it has stayed there.
 */
#include "base/direct.h"

#include "base/features.h"
#include "base/io.h"
#include "base/linux.h"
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

#include <sys/vfs.h>

/* Linux tells from 6.1 on, for some file systems. An alignment of 0 means no direct reads. */
static enum support ask_kernel(int fd)
{
    linux_statx status = {0};
    if (linux_fstatx(fd, 0, STATX_DIOALIGN, &status) != 0 || !(status.stx_mask & STATX_DIOALIGN))
        return SUPPORT_UNKNOWN;
    return status.stx_dio_offset_align > 0 ? SUPPORT_SURE : SUPPORT_NONE;
}

/* A tiny file may lie among the file system's own records, whose cache can't be dropped. */
static bool is_inline(int fd)
{
    union {
        char room_for_one_extent[sizeof(struct fiemap) + sizeof(struct fiemap_extent)];
        struct fiemap map;
    } query = {{0}};
    query.map.fm_length = 1;
    query.map.fm_extent_count = 1;
    /* The libcs disagree on the type of ioctl()'s request, and this one doesn't fit musl's. */
    return syscall(SYS_ioctl, fd, FS_IOC_FIEMAP, &query) == 0 &&
           (query.map.fm_extents[0].fe_flags & FIEMAP_EXTENT_DATA_INLINE);
}

/* ZFS serves direct reads from a cache of its own, even where the kernel vouches for them. */
static enum support support_for(int fd, const struct stat *status)
{
    const enum support support = ask_kernel(fd);
    struct statfs system;
    if (fstatfs(fd, &system) != 0 || system.f_type == TMPFS_MAGIC ||
        system.f_type == ZFS_SUPER_MAGIC)
        return SUPPORT_NONE;
    if (support != SUPPORT_UNKNOWN)
        return support;
    if (is_inline(fd))
        return SUPPORT_NONE;
    /*
     * To anyone but root and the file's owner, mincore() says that every page is cached, so for
     * other users direct reads are assumed to work. Not on an overlay, though, which may hide a
     * tmpfs: there mincore() is asked anyway, and the file is refused.
     */
    const bool may_look = geteuid() == 0 || geteuid() == status->st_uid;
    return may_look || system.f_type == OVERLAYFS_SUPER_MAGIC ? SUPPORT_UNKNOWN : SUPPORT_ASSUMED;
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

/*
 * Whether any of the file is still cached after drop_cache(). Pages stay if the file lives only in
 * memory, or if some process has them mapped.
 */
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
        /* without posix_fadvise(), only this drops them */
        msync(window, length, MS_SYNC | MS_INVALIDATE);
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
