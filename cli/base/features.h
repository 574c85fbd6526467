/*
 * What this system has beyond POSIX. Each is asked of its headers, here and nowhere else, and each
 * has a fallback. -DPOSIX_ONLY builds all of the fallbacks.
 */
#ifndef BASE_FEATURES_H
#define BASE_FEATURES_H

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two things that macOS spells its own way. */
#ifdef __APPLE__
#define MODIFICATION_TIME(status) ((status)->st_mtimespec)
#define ICONV_FILE "/usr/lib/libiconv.2.dylib" /* which is apart from its libc */
#else
#define MODIFICATION_TIME(status) ((status)->st_mtim)
#endif

#ifndef POSIX_ONLY

#if __has_include(<sys/syscall.h>)
#include <sys/syscall.h>
#endif
#if defined(__GLIBC__)
#include <malloc.h>
#endif

#ifdef __linux__
#define HAVE_ACL_ATTRIBUTE
#include <sys/xattr.h>
#endif
#if defined(CPU_COUNT) && defined(CPU_SETSIZE)
#define HAVE_AFFINITY
#endif
#ifdef M_ARENA_MAX
#define HAVE_ARENA_LIMIT
#endif
#ifdef DTTOIF
#define HAVE_ENTRY_TYPES
#endif
#ifdef F_FULLFSYNC
#define HAVE_FULL_SYNC
#endif
/*
 * Data that is reported as a hole would give a wrong sum. macOS, and FreeBSD before 14, have made
 * such reports (GNU bug 61386), so there holes are read.
 */
#if defined(SEEK_HOLE) && (defined(__linux__) || (defined(__FreeBSD__) && __FreeBSD__ >= 14))
#define HAVE_HOLES
#endif
#ifdef MADV_HUGEPAGE
#define HAVE_HUGE_PAGES
#endif
#if __has_include(<linux/fiemap.h>)
#define HAVE_KERNEL_HEADERS
#endif
#ifdef SYS_openat2
#define HAVE_OPENAT2
#endif
#ifdef O_PATH
#define HAVE_PATH_DESCRIPTORS
#endif
#ifdef F_SETPIPE_SZ
#define HAVE_PIPE_SIZES
#endif
#ifdef POSIX_FADV_DONTNEED
#define HAVE_READ_ADVICE
#endif
#ifdef RUSAGE_THREAD
#define HAVE_THREAD_USAGE
#endif

/* For direct reads */
#if defined(O_DIRECT)
#define HAVE_O_DIRECT
#elif defined(F_NOCACHE)
#define HAVE_NOCACHE
#endif
#ifdef SYS_statx
#define HAVE_STATX /* and with it, Linux's FIEMAP and numbered file system types */
#endif

#endif

#endif
