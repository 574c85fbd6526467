/*
 * An LD_PRELOAD library that makes glibc's calls misbehave. FAULT says how:
 *
 *     CALL:N          the Nth such call fails: with ENOMEM, EAGAIN for a thread, or else EIO
 *     resize:N:SIZE   the file of the Nth pread is first given this size
 *     touch           the file of each pread is first given a new time
 *     pause-CALL:N    the Nth open or pread waits until the mark has been removed
 *     pause-name:NAME so does the first open of that name, and with pause-stat its first stat
 *     zfs             every file system says that it is ZFS
 *     nuisance        reads and writes are in turn interrupted, not ready, short and whole
 *
 * When a fault strikes, it creates the file that FAULT_MARK names.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Declares a stand-in under another C name, so that it can't clash with libc's declaration. */
#define STAND_IN(type, name, ...)                                                                  \
    type faulty_##name(__VA_ARGS__) __asm__(#name);                                                \
    type faulty_##name(__VA_ARGS__)

/* Declares `real`, the function that a stand-in hides. */
#define FIND_REAL(name)                                                                            \
    __typeof__(faulty_##name) *real;                                                               \
    *(void **)&real = dlsym(RTLD_NEXT, #name)

/* A stand-in that only fails. */
#define FAILING(type, name, call, error, failure, arguments, ...)                                  \
    STAND_IN(type, name, __VA_ARGS__)                                                              \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        return strikes(call, error) ? (failure) : real arguments;                                  \
    }

/* Global, as stand-ins have no context. A run's last act is to close standard output. */
static atomic_ulong calls;
static atomic_bool is_run_over;

/* Returns what follows `call` in FAULT, or null. */
static const char *fault_for(const char *call)
{
    const char *fault = getenv("FAULT");
    return fault && strncmp(fault, call, strlen(call)) == 0 ? fault + strlen(call) : NULL;
}

static void mark(void)
{
    const char *path = getenv("FAULT_MARK");
    if (path)
        mknod(path, S_IFREG | 0600, 0);
}

static bool strikes(const char *call, int error)
{
    const char *rest = fault_for(call);
    if (!rest || *rest != ':' || (is_run_over && error == ENOMEM) ||
        ++calls != strtoul(rest + 1, NULL, 10))
        return false;
    mark();
    errno = error;
    return true;
}

static void wait_at_mark(void)
{
    const char *path = getenv("FAULT_MARK");
    while (path && access(path, F_OK) == 0)
        usleep(1000);
}

static void pause_at(const char *call)
{
    if (strikes(call, 0))
        wait_at_mark();
}

static void pause_at_name(const char *call, const char *name)
{
    const char *rest = fault_for(call);
    if (rest && strcmp(rest, name) == 0 && calls++ == 0) {
        mark();
        wait_at_mark();
    }
}

static bool transfer_fails(const char *call, size_t *size)
{
    if (!fault_for("nuisance"))
        return strikes(call, EIO);
    mark();
    const unsigned long turn = calls++ % 4;
    if (turn == 2)
        *size = *size / 3 + (*size > 0);
    errno = turn == 0 ? EINTR : EAGAIN;
    return turn < 2;
}

static void touch(int fd)
{
    const struct timespec time = {.tv_sec = (time_t)++calls};
    if (futimens(fd, (struct timespec[]){time, time}) != 0)
        abort();
}

STAND_IN(ssize_t, read, int fd, void *buffer, size_t size)
{
    FIND_REAL(read);
    return transfer_fails("read", &size) ? -1 : real(fd, buffer, size);
}

STAND_IN(ssize_t, pread64, int fd, void *buffer, size_t size, off_t offset)
{
    FIND_REAL(pread64);
    char path[32];
    pause_at("pause-pread");
    if (fault_for("touch"))
        touch(fd);
    if (strikes("resize", 0) &&
        (snprintf(path, sizeof path, "/dev/fd/%d", fd) < 0 ||
         truncate(path, strtol(strrchr(fault_for("resize"), ':') + 1, NULL, 10)) != 0))
        abort();
    return transfer_fails("read", &size) ? -1 : real(fd, buffer, size, offset);
}

STAND_IN(ssize_t, write, int fd, const void *data, size_t size)
{
    FIND_REAL(write);
    return transfer_fails("write", &size) ? -1 : real(fd, data, size);
}

/* As the real ones do, these two let go of the descriptor even when they fail. */
STAND_IN(int, close, int fd)
{
    FIND_REAL(close);
    const int result = real(fd);
    if (fd == STDOUT_FILENO)
        is_run_over = true;
    return strikes("close", EIO) ? -1 : result;
}

STAND_IN(int, closedir, void *directory)
{
    FIND_REAL(closedir);
    const int result = real(directory);
    return strikes("close", EIO) ? -1 : result;
}

STAND_IN(int, fstatat64, int at, const char *path, void *to, int flags)
{
    FIND_REAL(fstatat64);
    pause_at_name("pause-stat:", path);
    return strikes("stat", EIO) ? -1 : real(at, path, to, flags);
}

STAND_IN(int, fstatfs64, int fd, struct statfs *system)
{
    FIND_REAL(fstatfs64);
    const int result = real(fd, system);
    system->f_type = fault_for("zfs") ? 0x2fc12fc1 : system->f_type;
    return result;
}

#define OPENING(name)                                                                              \
    STAND_IN(int, name, int at, const char *path, int flags, mode_t mode)                          \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        pause_at("pause-open");                                                                    \
        pause_at_name("pause-name:", path);                                                        \
        return strikes("open", EIO) ? -1 : real(at, path, flags, mode);                            \
    }

/* clang-format off */
OPENING(openat64)
OPENING(__openat64_2)
FAILING(off_t, lseek64, "seek", EIO, -1, (fd, offset, whence), int fd, off_t offset, int whence)
FAILING(int, fchmod, "chmod", EIO, -1, (fd, mode), int fd, mode_t mode)
FAILING(int, fsync, "fsync", EIO, -1, (fd), int fd)
FAILING(int, rename, "rename", EIO, -1, (from, to), const char *from, const char *to)
FAILING(void *, readdir64, "readdir", EIO, NULL, (directory), void *directory)
FAILING(void *, malloc, "alloc", ENOMEM, NULL, (size), size_t size)
FAILING(void *, calloc, "alloc", ENOMEM, NULL, (count, size), size_t count, size_t size)
FAILING(void *, realloc, "alloc", ENOMEM, NULL, (old, size), void *old, size_t size)
FAILING(void *, aligned_alloc, "alloc", ENOMEM, NULL, (unit, size), size_t unit, size_t size)
FAILING(int, pthread_create, "thread", EAGAIN, EAGAIN, (thread, how, run, with), void *thread, void *how, void *run, void *with)
