/*
 * Linux's own structures and numbers, from the kernel's headers.
 *
 * Those headers may be missing, as with musl-gcc, or older than the kernel that runs the program.
 * What is safe must not depend on where the program was built, so the few names that we use are
 * then declared here. The kernel never changes them.
 */
#ifndef BASE_LINUX_H
#define BASE_LINUX_H

#include "base/features.h"

#ifdef HAVE_STATX

#include <stdint.h>
#include <sys/ioctl.h>

/* <sys/stat.h> brings in `struct statx`. Including <linux/stat.h> too would clash with musl's. */
#ifdef STATX_DIOALIGN
typedef struct statx linux_statx;
#else
typedef struct {
    uint32_t stx_mask, stx_blksize;
    uint64_t stx_attributes, unused_1[5];
    uint64_t stx_attributes_mask, unused_2[11];
    uint32_t stx_dio_mem_align, stx_dio_offset_align;
    uint64_t unused_3[12];
} linux_statx;
#define STATX_DIOALIGN 0x2000U
#endif
_Static_assert(sizeof(linux_statx) == 256, "the kernel writes this much");

#ifndef STATX_ATTR_MOUNT_ROOT
#define STATX_ATTR_MOUNT_ROOT 0x2000U
#endif
#ifndef AT_STATX_DONT_SYNC
#define AT_STATX_DONT_SYNC 0x4000
#endif

#ifdef HAVE_KERNEL_HEADERS
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/magic.h>
#else
struct fiemap_extent {
    uint64_t fe_logical, fe_physical, fe_length, fe_reserved64[2];
    uint32_t fe_flags, fe_reserved[3];
};
struct fiemap {
    uint64_t fm_start, fm_length;
    uint32_t fm_flags, fm_mapped_extents, fm_extent_count, fm_reserved;
    struct fiemap_extent fm_extents[];
};
#define FS_IOC_FIEMAP _IOWR('f', 11, struct fiemap)
#define FIEMAP_EXTENT_DATA_INLINE 0x200
#define TMPFS_MAGIC 0x01021994
#define OVERLAYFS_SUPER_MAGIC 0x794c7630
#endif

/* ZFS is no part of the kernel, so none of its headers has this. */
#define ZFS_SUPER_MAGIC 0x2fc12fc1

/* Calls statx() on an open file. Not every libc has that function. */
static inline int linux_fstatx(int fd, int flags, unsigned mask, linux_statx *status)
{
    return (int)syscall(SYS_statx, fd, "", AT_EMPTY_PATH | flags, mask, status);
}

#endif

#endif
