/*
 * Manifests, from bytes to entries. However the bytes arrive, the entries are the same; and any
 * name that is printed, in any style, is read back. The first byte of the input picks the options.
 */
#include "fuzz.h"
#include "manifest/sums.h"

#include <fcntl.h>
#include <unistd.h>

enum { ZERO = 1, TAG = 2, BASE64 = 4, BINARY = 8, ALGORITHM_SHIFT = 4 };

/* Bytes that go through a pipe, a piece before each read. */
struct feed {
    const uint8_t *data;
    size_t size;
    size_t piece;
    int fd;
    uint32_t fingerprint; /* of every entry and notice */
};

static bool feed_piece(void *context, int unused)
{
    struct feed *feed = context;
    const size_t size = MIN(feed->size, feed->piece);
    (void)unused;
    REQUIRE(size == 0 || write(feed->fd, feed->data, size) == (ssize_t)size);
    feed->data += size;
    feed->size -= size;
    if (feed->size == 0 && feed->fd >= 0) {
        REQUIRE(close(feed->fd) == 0);
        feed->fd = -1;
    }
    return true;
}

static uint32_t add_entry(uint32_t fingerprint, const char *name, const struct digest *digest)
{
    fingerprint = castagnoli_crc32c(fingerprint, name, strlen(name) + 1);
    return castagnoli_crc32c(fingerprint, digest->bytes,
                             digest->algorithm ? digest->algorithm->size : 0);
}

static bool take_entry(void *context, const struct listed *entry)
{
    struct feed *feed = context;
    feed->fingerprint = add_entry(feed->fingerprint, entry->name, &entry->object.digest);
    return true;
}

static bool take_notice(void *context, struct verdict notice)
{
    struct feed *feed = context;
    const size_t facts[] = {notice.outcome, notice.line};
    if (notice.outcome != OUTCOME_LIST_END)
        feed->fingerprint = castagnoli_crc32c(feed->fingerprint, facts, sizeof facts);
    return true;
}

/* Some names are files, and some are not. None has the size that its CRC spells. */
static bool has_file(void *context, const struct listed *entry)
{
    (void)context;
    return strlen(entry->name) % 2 == 1 && !entry->object.has_size;
}

static uint32_t read_manifest(const void *data, size_t size, size_t piece, uint8_t options)
{
    const struct settings settings = {MODE_CHECK, .algorithm = &algorithm_crc32c,
                                      .zero = options & ZERO};
    int ends[2];
    REQUIRE(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO && close(ends[0]) == 0);
    struct feed feed = {data, size, piece, .fd = ends[1]};
    const struct list_taker taker = {&feed, take_entry, take_notice, .has_file = has_file,
                                     .waiter = {feed_piece, &feed}};
    struct reader reader;
    take_notice(&feed, reader_read(&reader, "/dev/stdin", &settings, &taker));
    REQUIRE(feed.fd < 0 || close(feed.fd) == 0);
    return feed.fingerprint;
}

static void check_round_trip(const char *name, uint8_t options)
{
    const struct settings settings = {.zero = options & ZERO};
    const struct algorithm *algorithm = algorithms[(options >> ALGORITHM_SHIFT) % ALGORITHM_COUNT];
    const struct digest digest = digest_of_crc(algorithm, castagnoli_crc32c(0, name, strlen(name)));
    const enum line_style untagged = options & BINARY ? LINE_STARRED : LINE_TWO_SPACES;
    struct output output = {.fd = -1};
    sums_write_line(&output, name_form_for(name, settings.zero, false),
                    options & TAG || !algorithm->writes_untagged ? LINE_TAGGED : untagged, name,
                    algorithm,
                    digest_format(&digest, options & BASE64 ? ENCODING_BASE64 : ENCODING_HEX).text);
    output_end_record(&output, settings.zero ? '\0' : '\n');
    REQUIRE(output.error == 0);

    REQUIRE(read_manifest(output.buffer, output.used, PIPE_BUF, options) ==
            add_entry(0, name, &digest));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    const uint8_t options = *data++;
    size--;
    REQUIRE(read_manifest(data, size, PIPE_BUF, options) ==
            read_manifest(data, size, 1 + size % 7 + size / 16, options));

    /* Short enough that its line stays in the output's buffer. */
    char *name = text_of(data, MIN(size, PIPE_BUF / 4));
    if (name[0] != '\0')
        check_round_trip(name, options);
    free(name);
    return 0;
}
