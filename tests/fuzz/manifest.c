/*
 * Manifests, from bytes to entries. However the bytes arrive, the entries are the same; and any
 * name that is printed, in any style, is read back. The first byte of the input picks the options.
 */
#include "fuzz.h"
#include "manifest/reader.h"
#include "report/text.h"

#include <fcntl.h>
#include <unistd.h>

enum { ZERO = 1, TAG = 2, BASE64 = 4, BINARY = 8, SIDECAR = 16, ALGORITHM_SHIFT = 5 };

/* Bytes that go through a pipe, a piece each time that the reader would wait. */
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

static uint32_t add_job(uint32_t fingerprint, const struct job *job)
{
    if (job->kind == JOB_FILE)
        return add_entry(fingerprint, job->name, &job->request.hash.expected.digest);
    if (job->kind == JOB_MANIFEST_END && !error_is_set(job->notice.error))
        return fingerprint;
    const size_t facts[] = {job->kind, job->notice.kind, job->notice.line};
    return castagnoli_crc32c(fingerprint, facts, sizeof facts);
}

/* Returns a fingerprint of every job. */
static uint32_t read_manifest(struct feed feed, uint8_t options)
{
    const struct settings settings = {.algorithm = &algorithm_crc32c, .zero = options & ZERO};
    struct reader reader;
    int ends[2];
    REQUIRE(reader_open(&reader, "-", &settings) && pipe(ends) == 0);
    reader.lines.decoder.fd = ends[0];
    reader.is_standard_input_taken = false;
    reader.sidecar_target = options & SIDECAR ? strdup("target") : NULL;
    reader.sidecar_algorithm = options & SIDECAR ? &algorithm_crc32c : NULL;

    uint32_t fingerprint = 0;
    for (bool is_over = false; !is_over;) {
        struct job job = {0};
        while (reader_next(&reader, false, &job) == PULL_WOULD_WAIT)
            feed_piece(&feed, &ends[1]);
        fingerprint = add_job(fingerprint, &job);
        is_over = job.kind == JOB_MANIFEST_END;
        job_clear(&job);
    }
    reader_close(&reader);
    REQUIRE(ends[1] < 0 || close(ends[1]) == 0);
    return fingerprint;
}

static void check_round_trip(const char *name, uint8_t options)
{
    const struct settings settings = {.zero = options & ZERO,
                                      .tag = options & TAG,
                                      .binary = options & BINARY,
                                      .encoding =
                                          options & BASE64 ? ENCODING_BASE64 : ENCODING_HEX};
    const struct algorithm *algorithm = algorithms[(options >> ALGORITHM_SHIFT) % ALGORITHM_COUNT];
    const struct job job = {.name = name,
                            .result.hash.digest =
                                digest_of_crc(algorithm, castagnoli_crc32c(0, name, strlen(name)))};
    struct output output = {.fd = -1};
    text_write_sums(&output, &settings, &job);
    REQUIRE(output.error == 0);

    /* In a sidecar, `-` can stand for the file beside it. */
    if (strcmp(name, "-") == 0)
        options &= (uint8_t)~SIDECAR;
    const struct feed printed = {(const uint8_t *)output.buffer, output.used, PIPE_BUF};
    REQUIRE(read_manifest(printed, options) == add_entry(0, name, &job.result.hash.digest));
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
