/*
 * Manifests, from bytes to entries. However the bytes arrive, the entries are the same; and any
 * name that is printed, in any style, is read back. The first byte of the input picks the options.
 */
#include "fuzz.h"
#include "manifest/decoder.h"
#include "manifest/parser.h"
#include "report/text.h"

#include <errno.h>

enum { ZERO = 1, TAG = 2, BASE64 = 4, BINARY = 8, SIDECAR = 16, ALGORITHM_SHIFT = 5 };

struct memory {
    const uint8_t *data;
    size_t size;
    size_t piece;
    bool is_stalled;
};

static ssize_t read_memory(void *context, char *buffer, size_t size, bool may_wait)
{
    struct memory *memory = context;
    memory->is_stalled = !memory->is_stalled && !may_wait;
    if (memory->is_stalled) {
        errno = EAGAIN;
        return -1;
    }
    size = MIN(size, MIN(memory->size, memory->piece));
    memcpy(buffer, memory->data, size);
    memory->data += size;
    memory->size -= size;
    return (ssize_t)size;
}

/* All that was read, boiled down. */
struct reading {
    uint32_t fingerprint;
    size_t entries;
    enum line_status end;
};

static void absorb(struct reading *reading, enum entry_kind kind, const char *name,
                   const struct digest *digest)
{
    reading->entries++;
    reading->fingerprint = castagnoli_crc32c(reading->fingerprint, &kind, sizeof kind);
    if (kind == ENTRY_SUM || kind == ENTRY_NO_CHECKSUM)
        reading->fingerprint = castagnoli_crc32c(reading->fingerprint, name, strlen(name) + 1);
    if (kind == ENTRY_SUM)
        reading->fingerprint =
            castagnoli_crc32c(reading->fingerprint, digest->bytes, digest->algorithm->size);
}

static struct reading read_manifest(struct memory memory, uint8_t options)
{
    struct decoder decoder;
    struct lines lines = {.stream = decoder_start(&decoder, (struct stream){read_memory, &memory}),
                          .ends = options & ZERO ? ENDS_NUL : ENDS_TEXT};
    struct parser parser = {.preferred = ALGORITHM_CRC32C,
                            .has_nul_ends = options & ZERO,
                            .sidecar_target = options & SIDECAR ? "target" : NULL};
    struct reading reading = {0};
    do {
        struct line line;
        do
            reading.end = lines_next(&lines, false, &line);
        while (reading.end == LINE_WOULD_WAIT);
        parser.is_utf16 = decoder_is_utf16(&decoder);
        parser_feed(&parser, reading.end == LINE_READY ? &line : NULL, lines.number);
        for (struct entry entry; parser_next(&parser, &entry);)
            absorb(&reading, entry.kind, entry.name, &entry.digest);
    } while (reading.end == LINE_READY);
    parser_free(&parser);
    lines_free(&lines);
    return reading;
}

static void require_same(struct reading a, struct reading b)
{
    REQUIRE(a.entries == b.entries && a.fingerprint == b.fingerprint && a.end == b.end);
}

static void check_round_trip(const char *name, uint8_t options)
{
    const struct settings settings = {.zero = options & ZERO,
                                      .tag = options & TAG,
                                      .binary = options & BINARY,
                                      .encoding =
                                          options & BASE64 ? ENCODING_BASE64 : ENCODING_HEX};
    struct job job = {
        .name = name,
        .result.digest = digest_of_crc(ALGORITHM_CRC32C, castagnoli_crc32c(0, name, strlen(name)))};
    job.result.digest.algorithm = &algorithms[(options >> ALGORITHM_SHIFT) % ALGORITHM_COUNT];
    struct output output = {.fd = -1};
    text_write_sums(&output, &settings, &job);
    REQUIRE(output.error == 0);

    struct reading expected = {.end = LINE_END};
    absorb(&expected, ENTRY_SUM, name, &job.result.digest);
    const struct memory printed = {(const uint8_t *)output.buffer, output.used, .piece = SIZE_MAX};
    require_same(read_manifest(printed, options), expected);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    const uint8_t options = *data++;
    size--;
    require_same(read_manifest((struct memory){data, size, .piece = SIZE_MAX}, options),
                 read_manifest((struct memory){data, size, .piece = 1 + size % 7}, options));

    /* Short enough that its line stays in the output's buffer. */
    char *name = text_of(data, MIN(size, PIPE_BUF / 4));
    if (name[0] != '\0')
        check_round_trip(name, options);
    free(name);
    return 0;
}
