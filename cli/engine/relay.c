#include "engine/relay.h"

#include "base/io.h"
#include "base/macros.h"
#include "base/platform.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* The most that Linux allows by default. */
#define PIPE_SIZE MIB

/* Large pipes count against a limit for each user, so short streams don't get them. */
#define BUSY_BYTES (256 * KIB)

enum { READ_END, WRITE_END };

void relay_stop(struct relay *relay)
{
    if (relay->state == RELAY_SPLICING) {
        io_discard(relay->private_pipe[READ_END]);
        io_discard(relay->private_pipe[WRITE_END]);
    }
    relay->state = RELAY_PLAIN;
}

static bool is_splicing(struct relay *relay)
{
    if (relay->state == RELAY_UNDECIDED && relay->bytes_seen >= BUSY_BYTES) {
        const bool is_ready =
            platform_enlarge_pipe(relay->fd, PIPE_SIZE) && pipe(relay->private_pipe) == 0;
        relay->state = is_ready ? RELAY_SPLICING : RELAY_PLAIN;
        if (is_ready && !platform_enlarge_pipe(relay->private_pipe[READ_END], PIPE_SIZE))
            relay_stop(relay);
    }
    return relay->state == RELAY_SPLICING;
}

static ssize_t splice_patiently(const struct relay *relay, int from, int to, size_t size)
{
    ssize_t count;
    do
        count = platform_splice(from, to, size);
    while (count < 0 && io_should_retry(relay->fd, from == relay->fd ? POLLIN : POLLOUT));
    return count;
}

static bool drain(const struct relay *relay, char *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = io_read(relay->private_pipe[READ_END], buffer + done, size - done);
        if (count == 0)
            errno = EIO;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

/* After a failed splice the plain call takes over, and reports the error if it is a real one. */
ssize_t relay_read(struct relay *relay, void *buffer, size_t size)
{
    if (is_splicing(relay)) {
        const ssize_t count =
            splice_patiently(relay, relay->fd, relay->private_pipe[WRITE_END], size);
        if (count >= 0)
            return drain(relay, buffer, (size_t)count) ? count : -1;
        relay_stop(relay);
    }
    const ssize_t count = io_read(relay->fd, buffer, size);
    if (count > 0)
        relay->bytes_seen += (size_t)count;
    return count;
}

/* Returns how much reached the shared pipe. Half of the private one always has room for a write. */
static size_t write_spliced(struct relay *relay, const char *data, size_t size)
{
    size = MIN(size, PIPE_SIZE / 2);
    size_t done = 0;
    bool is_working = io_write_all(relay->private_pipe[WRITE_END], data, size);
    while (is_working && done < size) {
        const ssize_t count =
            splice_patiently(relay, relay->private_pipe[READ_END], relay->fd, size - done);
        is_working = count > 0;
        done += is_working ? (size_t)count : 0;
    }
    if (!is_working)
        relay_stop(relay);
    return done;
}

bool relay_write(struct relay *relay, const void *data, size_t size)
{
    size_t done = 0;
    while (done < size && is_splicing(relay))
        done += write_spliced(relay, (const char *)data + done, size - done);
    relay->bytes_seen += size;
    return io_write_all(relay->fd, (const char *)data + done, size - done);
}
