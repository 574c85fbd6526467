/*
 * Manifests, from bytes to entries. However the bytes arrive, the entries are the same; and any
 * name that is printed, in any style, is read back. The first byte of the input picks the options.
 */
#include "fuzz.h"
#include "manifest/sums.h"

#include <fcntl.h>
#include <unistd.h>

enum { ZERO = 1, TAG = 2, BASE64 = 4, BINARY = 8, SIDECAR = 16, ALGORITHM_SHIFT = 5 };

/* Bytes that go through a pipe, a piece before each read. */
struct feed {
    const uint8_t *data;
    size_t size;
    size_t piece;
};

static void feed_piece(struct feed *feed, int *fd)
{
    const size_t size = MIN(feed->size, feed->piece);
    REQUIRE(write(*fd, feed->data, size) == (ssize_t)size);
    feed->data += size;
    feed->size -= size;
    if (feed->size == 0) {
        REQUIRE(close(*fd) == 0);
        *fd = -1;
    }
}

static uint32_t add_entry(uint32_t fingerprint, const char *name, const struct digest *digest)
{
    fingerprint = castagnoli_crc32c(fingerprint, name, strlen(name) + 1);
    return castagnoli_crc32c(fingerprint, digest->bytes,
                             digest->algorithm ? digest->algorithm->size : 0);
}

static uint32_t add_item(uint32_t fingerprint, const struct reader *reader, enum item item)
{
    if (item == ITEM_ENTRY)
        return add_entry(fingerprint, reader->entry.name, &reader->entry.object.digest);
    if (item == ITEM_COMMENT || reader->notice.outcome == OUTCOME_LIST_END)
        return fingerprint;
    const size_t facts[] = {reader->notice.outcome, reader->notice.line};
    return castagnoli_crc32c(fingerprint, facts, sizeof facts);
}

/* Returns a fingerprint of every entry and notice. */
static uint32_t read_manifest(struct feed feed, uint8_t options)
{
    const struct settings settings = {.algorithm = &algorithm_crc32c, .zero = options & ZERO};
    struct reader reader;
    int ends[2];
    REQUIRE(reader_open(&reader, "-", &settings) && pipe(ends) == 0);
    reader.lines.fd = ends[0];
    reader.is_standard_input_taken = false;
    reader.sums.sidecar_target = options & SIDECAR ? strdup("target") : NULL;
    reader.sums.named_algorithm = options & SIDECAR ? &algorithm_crc32c : NULL;

    uint32_t fingerprint = 0;
    enum item item;
    do {
        while ((item = reader_next(&reader, NO_WAITING)) == ITEM_WOULD_WAIT)
            feed_piece(&feed, &ends[1]);
        fingerprint = add_item(fingerprint, &reader, item);
    } while (item != ITEM_NOTICE || !outcome_ends_list(reader.notice.outcome));
    reader_close(&reader);
    REQUIRE(ends[1] < 0 || close(ends[1]) == 0);
    return fingerprint;
}

static void check_round_trip(const char *name, uint8_t options)
{
    const struct settings settings = {.zero = options & ZERO};
    const struct algorithm *algorithm = algorithms[(options >> ALGORITHM_SHIFT) % ALGORITHM_COUNT];
    const struct digest digest = digest_of_crc(algorithm, castagnoli_crc32c(0, name, strlen(name)));
    const enum line_style untagged = options & BINARY ? LINE_STARRED : LINE_TWO_SPACES;
    struct output output = {.fd = -1};
    sums_write_line(&output, &settings,
                    options & TAG || !algorithm->writes_untagged ? LINE_TAGGED : untagged, name,
                    algorithm,
                    digest_format(&digest, options & BASE64 ? ENCODING_BASE64 : ENCODING_HEX).text);
    output_end_record(&output, settings.zero ? '\0' : '\n');
    REQUIRE(output.error == 0);

    /* In a sidecar, `-` can stand for the file beside it. */
    if (strcmp(name, "-") == 0)
        options &= (uint8_t)~SIDECAR;
    const struct feed printed = {(const uint8_t *)output.buffer, output.used, PIPE_BUF};
    REQUIRE(read_manifest(printed, options) == add_entry(0, name, &digest));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    const uint8_t options = *data++;
    size--;
    REQUIRE(read_manifest((struct feed){data, size, PIPE_BUF}, options) ==
            read_manifest((struct feed){data, size, 1 + size % 7 + size / 16}, options));

    /* Short enough that its line stays in the output's buffer. */
    char *name = text_of(data, MIN(size, PIPE_BUF / 4));
    if (name[0] != '\0')
        check_round_trip(name, options);
    free(name);
    return 0;
}
