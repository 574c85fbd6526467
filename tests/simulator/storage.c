/*
 * Devices, pipes, stalls and faults. The data is real, and only the time is made up.
 *
 * Opening takes no time of its own, since each open is followed by fstat() or fdopendir().
 */
#include "simulator.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define COST_OF_A_CALL (2 * MICROSECOND)
enum { BYTES_A_NANOSECOND = 4, PIPE_BYTES = 64 << 10 };

/* ---- Stalls */

static size_t threads_in_stalls;

/* Some last for minutes, so that even slow timers run out. */
static void stall(void)
{
    const uint64_t longest = happens(8) ? 300 * SECOND : SECOND / 2;
    threads_in_stalls++;
    thread_block("is in a stall", NULL, now + random_below(longest));
    threads_in_stalls--;
}

static void spend_call(enum call call, size_t bytes)
{
    thread_compute(COST_OF_A_CALL + random_below(MICROSECOND) + bytes / BYTES_A_NANOSECOND);
    const bool is_spared = now < machine.calm_until || (machine.spares_main && self->number == 0);
    if (!is_spared && happens(machine.stall_odds[call]))
        stall();
}

/* ---- Devices */

enum speed { SPEED_CACHE, SPEED_FLASH, SPEED_NETWORK, SPEED_DISK, SPEED_KINDS };

static struct device {
    bool is_used, is_read;
    enum speed speed;
    uint64_t busy_until; /* a disk serves one request at a time */
    ino_t last_file;     /* and seeks when it turns to another file */
} devices[2];

static bool is_on_second_device(const struct stat *status)
{
    return (status->st_mode & S_ISVTX) != 0;
}

static uint64_t around(uint64_t mean)
{
    return mean / 2 + random_below(mean);
}

/* Returns when the answer comes. */
static uint64_t send_request(struct device *device, ino_t file)
{
    switch (device->speed) {
    case SPEED_FLASH:
        return now + around(200 * MICROSECOND);
    case SPEED_NETWORK:
        return now + around(2 * MILLISECOND);
    case SPEED_DISK:
        device->busy_until = MAX(device->busy_until, now) +
                             around(file == device->last_file ? MILLISECOND / 4 : 8 * MILLISECOND);
        device->last_file = file;
        return device->busy_until;
    default:
        return now;
    }
}

static void use_device(const struct stat *status, enum call call, size_t bytes)
{
    struct device *device = &devices[is_on_second_device(status)];
    if (device->is_used ? happens(machine.speed_change_odds) : !machine.starts_cached)
        device->speed = (enum speed)random_below(SPEED_KINDS);
    device->is_used = true;
    tally.devices += call == CALL_READ && !device->is_read;
    device->is_read |= call == CALL_READ;
    const uint64_t answer_time = send_request(device, status->st_ino);
    if (answer_time > now)
        thread_block("waits for a device", NULL, answer_time);
    spend_call(call, bytes);
}

/* ---- Names and directories. While measuring, each call here and below is only passed on. */

static int finish_stat(int result, struct stat *status)
{
    if (machine.is_measuring)
        return result;
    self->round = (struct round){0};
    use_device(result == 0 ? status : &(struct stat){0}, CALL_STAT, 0);
    if (result == 0 && is_on_second_device(status))
        status->st_dev = ~status->st_dev;
    return result;
}

static int real_fstat(int fd, struct stat *status);

STAND_IN(int, fstat64, int fd, struct stat *status)
{
    return finish_stat(real_fstat(fd, status), status);
}

static int real_fstat(int fd, struct stat *status)
{
    FIND_REAL(fstat64);
    return real(fd, status);
}

STAND_IN(int, fstatat64, int directory, const char *path, struct stat *status, int flags)
{
    FIND_REAL(fstatat64);
    return finish_stat(real(directory, path, status, flags), status);
}

STAND_IN(DIR *, fdopendir, int fd)
{
    FIND_REAL(fdopendir);
    struct stat status;
    if (!machine.is_measuring && real_fstat(fd, &status) == 0)
        use_device(&status, CALL_LIST, 0);
    return real(fd);
}

/* ---- Reading */

/* A read that doesn't carry on from the thread's last one is taken to be in another lane. */
static void count_read(int fd, off_t offset, size_t size)
{
    struct round *round = &self->round;
    round->lanes += round->lanes == 0 || fd != round->fd || offset != round->next;
    round->fd = fd;
    round->next = offset + (off_t)size;
    tally.lanes = MAX(tally.lanes, round->lanes);
    tally.readers += !self->has_read;
    self->has_read = true;
}

/* The file alone decides this, and not the seed, so that every schedule has the same outcome. */
static bool covers_bad_byte(const struct stat *status, off_t offset, size_t size)
{
    const off_t bad = status->st_size / 3 * 2;
    return machine.fault == FAULT_READ && status->st_size % 100 == 13 && offset <= bad &&
           bad < offset + (off_t)size;
}

/* Takes the result of a real read, and returns that of the simulated one. */
static ssize_t finish_read(int fd, const struct stat *status, off_t offset, ssize_t count)
{
    if (count <= 0)
        return count;
    count_read(fd, offset, (size_t)count);
    use_device(status, CALL_READ, (size_t)count);
    if (!covers_bad_byte(status, offset, (size_t)count))
        return count;
    stall();
    tally.faults++;
    errno = EIO;
    return -1;
}

static ssize_t real_read(int fd, void *buffer, size_t size);

/* It waits for as many bytes as the seed chose, so that the real writer's pace has no effect. */
static ssize_t read_pipe(int fd, char *buffer, size_t size)
{
    const size_t available = 1 + random_below(PIPE_BYTES);
    const size_t wanted = MIN(size, available);
    size_t done = 0;
    ssize_t count = 1;
    while (done < wanted && (count = real_read(fd, buffer + done, wanted - done)) > 0)
        done += (size_t)count;
    tally.pipe_reads++;
    spend_call(CALL_READ_PIPE, done);
    return done > 0 || count >= 0 ? (ssize_t)done : -1;
}

STAND_IN(ssize_t, read, int fd, void *buffer, size_t size)
{
    struct stat status;
    if (machine.is_measuring || real_fstat(fd, &status) != 0)
        return real_read(fd, buffer, size);
    if (S_ISFIFO(status.st_mode))
        return read_pipe(fd, buffer, size);
    const off_t offset = lseek(fd, 0, SEEK_CUR);
    return finish_read(fd, &status, offset, real_read(fd, buffer, size));
}

static ssize_t real_read(int fd, void *buffer, size_t size)
{
    FIND_REAL(read);
    return real(fd, buffer, size);
}

STAND_IN(ssize_t, pread64, int fd, void *buffer, size_t size, off_t offset)
{
    FIND_REAL(pread64);
    struct stat status;
    if (machine.is_measuring || real_fstat(fd, &status) != 0)
        return real(fd, buffer, size, offset);
    return finish_read(fd, &status, offset, real(fd, buffer, size, offset));
}

/* Whether a pipe is ready at once is up to the seed too. */
STAND_IN(int, poll, struct pollfd *polled, nfds_t count, int timeout)
{
    FIND_REAL(poll);
    if (machine.is_measuring || timeout != 0)
        return real(polled, count, timeout);
    thread_compute(random_below(40 * MICROSECOND));
    return happens(3) ? real(polled, count, -1) : 0;
}

/* ---- Writing */

/*
 * A failed write stops the run, which is hardest while another thread is held up in mid-task. Only
 * one write fails, so a program that carried on would leave a gap in its output.
 */
static bool write_fails(void)
{
    return machine.fault == FAULT_WRITE && tally.faults == 0 &&
           happens(threads_in_stalls > 0 ? 1 : machine.write_fault_odds);
}

STAND_IN(ssize_t, write, int fd, const void *data, size_t size)
{
    FIND_REAL(write);
    if (machine.is_measuring || fd == STDERR_FILENO)
        return real(fd, data, size);
    spend_call(CALL_WRITE, size);
    if (!write_fails())
        return real(fd, data, size);
    tally.faults++;
    errno = ENOSPC;
    return -1;
}
