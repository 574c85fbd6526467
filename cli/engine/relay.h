/*
 * Reads or writes a descriptor in sequence, and speeds that up if it is a busy pipe.
 *
 * A pipe is locked while bytes are copied in or out, so its two ends take turns. A relay does the
 * copying in a private pipe instead, and moves whole pages to or from the shared one. What it
 * writes is always a copy of the caller's buffer: tee(2) would pass on pages that the producer can
 * still change after they have been summed.
 */
#ifndef ENGINE_RELAY_H
#define ENGINE_RELAY_H

#include <stdbool.h>
#include <sys/types.h>

enum { RELAY_DESCRIPTORS = 2 };

/* Set `fd`, and zero the rest. */
struct relay {
    int fd;
    enum { RELAY_UNDECIDED, RELAY_SPLICING, RELAY_PLAIN } state;
    size_t bytes_seen; /* while undecided */
    int private_pipe[RELAY_DESCRIPTORS];
};

/* As io_read() and io_write_all(). */
ssize_t relay_read(struct relay *relay, void *buffer, size_t size);
bool relay_write(struct relay *relay, const void *data, size_t size);

/* Closes the private pipe, not `fd`. */
void relay_stop(struct relay *relay);

#endif
