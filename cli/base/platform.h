/* Calls beyond POSIX, each with a fallback. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* How many CPUs this process may use, within its affinity and its container's quota. */
size_t platform_cpu_count(void);

/* Makes all threads allocate from one heap. glibc would reserve 64 MiB for each. */
void platform_use_one_heap(void);

/*
 * How often the calling thread has blocked; being made to share its CPU doesn't count. Where the
 * system doesn't tell, this is one more than the `previous` answer.
 */
long platform_block_count(long previous);

/* Asks for memory to be in pages of 2 MiB. */
void platform_prefer_huge_pages(void *memory, size_t size);

/* The width of a terminal, or 0 if unknown. */
size_t platform_terminal_columns(int fd);

/* The open() flags for a directory that is searched but not listed. */
int platform_search_flags(void);

/* As openat(), but fails with EXDEV if the path leaves the directory, or else with ENOSYS. */
int platform_open_beneath(int directory, const char *path, int flags);

/* The S_IFMT bits of a directory entry, or 0 if it takes a stat() to tell. */
mode_t platform_entry_type(const struct dirent *entry);

/* Whether an open file is itself mounted there. Linux tells from 5.8 on. */
bool platform_is_mount_point(int fd, bool if_unknown);

/* Gives an open file the ACL of the one at `path`, or none if that has none. Fails with errno. */
bool platform_copy_acl(const char *path, int fd, bool *has_acl);

struct extent {
    uint64_t start;
    uint64_t end;
};

/*
 * The first stretch of a file, from `offset` on, that may hold data. Its start is UINT64_MAX if
 * there is only hole left. Moves the file's offset.
 */
struct extent platform_find_data(int fd, uint64_t offset);

/* Says that a file will be read from start to end. */
void platform_expect_sequential(int fd);

/*
 * Tries to let a pipe that we write to hold more. Never do that to one that we read: a writer that
 * lends its pages with vmsplice() counts on the pipe's size to know when they have been read.
 */
void platform_enlarge_pipe(int fd);

#endif
