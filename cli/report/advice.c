/* The signs of each likely cause, and what is said of it. */
#include "report/advice.h"

#include "base/memory.h"
#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum note { NOTE_RESPELLED, NOTE_LEFT_DIRECTORY, NOTE_DIRECTORY, NOTE_ACCENTS, NOTE_ETAG };

static void note_once(struct advice *advice, enum note note, const char *name)
{
    static const char *const texts[] = {
        [NOTE_RESPELLED] = "found by cutting blanks or reading '\\' as '/', as later names may be; "
                           "--strict forbids that",
        [NOTE_LEFT_DIRECTORY] = "a link leads out of the --directory, as later ones may; --strict "
                                "forbids that",
        [NOTE_DIRECTORY] = "to read the files under a directory, use -r",
        [NOTE_ACCENTS] = "the name has its accents as separate characters, as macOS writes them; "
                         "a file that looks the same may have them joined",
        [NOTE_ETAG] = "an ETag is no MD5 under SSE-KMS or SSE-C, or in a directory bucket",
    };
    if (!(advice->given & 1U << note))
        message(name, "note: %s", texts[note]);
    advice->given |= 1U << note;
}

void advise_before(struct advice *advice, const struct job *job)
{
    if (job->is_respelled)
        note_once(advice, NOTE_RESPELLED, job->name);
    if (job->result.has_left_directory)
        note_once(advice, NOTE_LEFT_DIRECTORY, job->name);
    if (job->result.is_output)
        message(job->name, "warning: the results are being written to this file, so %s",
                job->result.status == STATUS_OWN_OUTPUT ? "it is left out"
                                                        : "its line will never verify");
}

static void explain_values(const struct settings *settings, const struct job *job)
{
    const struct digest *expected = &job->request.hash.expected.digest;
    const struct digest *computed = &job->result.hash.digest;
    if (settings->mode == MODE_EXPECT)
        message(job->name, "expected %s, computed %s",
                digest_format(expected, expected->encoding).text,
                digest_format(computed, expected->encoding).text);
    if (settings->mode == MODE_EXPECT && expected->algorithm == &algorithm_crc32c &&
        !expected->is_labelled && !settings->is_algorithm_chosen)
        message(job->name, "note: for zlib's CRC-32, which boto3 stores, use -a crc32%s",
                expected->encoding == ENCODING_BASE64 && expected->parts == 0 &&
                        settings->part_size == 0
                    ? "; for an upload in parts, --part-size"
                    : "");
    const bool knows_parts =
        job->request.hash.expected.part_size > 0 || job->request.hash.expected.part_ends;
    if (expected->parts > 1 && !knows_parts)
        message(job->name, "either the data or the part size differs; if you know the size of the "
                           "upload's parts, give it with --part-size");
    else if (expected->parts != computed->parts)
        message(job->name,
                "--part-size does not cut it into the number of parts that the value has");
}

static void explain_mismatch(struct advice *advice, const struct settings *settings,
                             const struct job *job)
{
    if (job->result.status == STATUS_WRONG_SIZE)
        message(job->name, "expected %" PRIu64 " bytes, found %" PRIu64,
                job->request.hash.expected.size, job->result.file_size);
    else if (!job->result.has_changed)
        explain_values(settings, job);
    if (!job->result.has_changed && stamp_matches(job->request.stamp, job->result.stamp))
        message(job->name, ROT_TEXT);
    if (job->result.status == STATUS_HASHED && job->request.hash.expected.digest.is_etag)
        note_once(advice, NOTE_ETAG, job->name);
    if (job->request.hash.expected.is_gzipped)
        message(job->name, "note: the object is stored with gzip content encoding, so its size and "
                           "checksum are those of the compressed bytes");
}

/* In UTF-8: U+0300 to U+036F, and the two voicing marks of kana. */
static bool has_combining_accent(const char *name)
{
    for (const uint8_t *byte = (const uint8_t *)name; *byte; byte++) {
        if ((byte[0] == 0xcc || byte[0] == 0xcd) && byte[1] >= 0x80 &&
            byte[1] <= (byte[0] == 0xcc ? 0xbf : 0xaf))
            return true;
    }
    return strstr(name, "\xe3\x82\x99") || strstr(name, "\xe3\x82\x9a");
}

static void explain_error(struct advice *advice, const struct settings *settings,
                          const struct job *job)
{
    if (job->result.error.number == EISDIR && job->request.origin == ORIGIN_NAMED &&
        settings->mode != MODE_CHECK && settings->mode != MODE_RANGE)
        note_once(advice, NOTE_DIRECTORY, job->name);
    if (job->result.status != STATUS_MISSING)
        return;
    if (has_combining_accent(job->name))
        note_once(advice, NOTE_ACCENTS, job->name);
    if (!advice->first_missing)
        advice->first_missing = xstrdup(job->name);
}

void advise_after(struct advice *advice, const struct settings *settings, const struct job *job,
                  const struct verdict *verdict)
{
    const struct digest *expected = &job->request.hash.expected.digest;
    advice->has_untagged_match |=
        verdict->outcome == OUTCOME_MATCHED && digest_is_guessed(expected);
    if (verdict->outcome == OUTCOME_MISMATCHED && digest_is_guessed(expected))
        advice->untagged_algorithm = expected->algorithm;
    if (verdict->outcome == OUTCOME_MISMATCHED)
        explain_mismatch(advice, settings, job);
    else if (verdict->outcome == OUTCOME_MISSING || verdict->outcome == OUTCOME_UNREADABLE)
        explain_error(advice, settings, job);
}

void advice_note_malformed(struct advice *advice, const char *kind_of_list)
{
    if (kind_of_list) {
        free(advice->kind_of_list);
        advice->kind_of_list = xstrdup(kind_of_list);
    }
}

/*
 * When no untagged line matched, the list may be of another algorithm. Our own kind of list has
 * more likely just failed, so scripts, which expect no more than sha256sum says, get no note on it.
 */
static void name_lookalike(const struct advice *advice, const char *manifest)
{
    const struct algorithm *algorithm = advice->untagged_algorithm;
    if (algorithm && algorithm->lookalike && !advice->has_untagged_match &&
        (!algorithm->writes_untagged || isatty(STDERR_FILENO)))
        message(manifest, "note: no untagged line matched as %s; they may be %s", algorithm->tag,
                algorithm->lookalike);
}

static void name_directory(const char *missing, const char *manifest)
{
    char *path = path_beside(manifest, missing);
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0)) {
        path[path_base_name(manifest) - manifest] = '\0';
        struct output *text = message_begin(manifest);
        output_text(text, "note: a missing file lies beside the list; to look there, add -C ");
        output_name(text, path);
        message_end();
    }
    free(path);
}

void advise_on_list(const struct advice *advice, const struct settings *settings, const char *name)
{
    name_lookalike(advice, name);
    if (advice->first_missing && advice->first_missing[0] != '/' && !settings->directory)
        name_directory(advice->first_missing, name);
}

void advice_clear(struct advice *advice)
{
    free(advice->first_missing);
    free(advice->kind_of_list);
    *advice = (struct advice){0};
}
