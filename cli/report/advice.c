/* The signs of each likely cause, and what is said of it. */
#include "report/advice.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Each costs a look-up, and a name can have any number of components. */
enum { MOST_STRIPPED = 32 };

enum note { NOTE_RESPELLED, NOTE_LEFT_DIRECTORY, NOTE_DIRECTORY, NOTE_FORMS, NOTE_ETAG };

static void note_once(struct advice *advice, enum note note, const char *name)
{
    static const char *const texts[] = {
        [NOTE_RESPELLED] = "respelt from the list, as later names may be; --strict forbids that",
        [NOTE_LEFT_DIRECTORY] =
            "a link leads out of the --directory, as later ones may; --strict forbids that",
        [NOTE_DIRECTORY] = "to read the files under a directory, use -r",
        [NOTE_FORMS] = "its other Unicode normal form was not looked for, which needs utf8proc",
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
}

static void explain_mismatch(struct advice *advice, const struct settings *settings,
                             const struct job *job, const struct verdict *verdict)
{
    const struct digest *expected = verdict->actual ? verdict->expected : NULL;
    if (expected && expected->is_assumed)
        advice->assumed = expected->algorithm;
    if (expected && expected->is_assumed && settings->mode == MODE_EXPECT &&
        expected->algorithm == &algorithm_crc32c)
        message(job->name, "note: for zlib's CRC-32, which boto3 stores, use -a crc32%s",
                expected->encoding == ENCODING_BASE64 && expected->parts == 0 &&
                        settings->part_size == 0
                    ? "; for an upload in parts, --part-size"
                    : "");
    if (expected && expected->is_etag && !(settings->against && expected->parts > 1)) {
        advice->has_etag_mismatch = true;
        if (settings->mode == MODE_EXPECT)
            note_once(advice, NOTE_ETAG, job->name);
    }
    if (job->request.hash.expected.is_gzipped)
        message(job->name, "note: the object is stored with gzip content encoding, so its size and "
                           "checksum are those of the compressed bytes");
}

static void explain_error(struct advice *advice, const struct settings *settings,
                          const struct job *job)
{
    if (job->result.error.number == EISDIR && job->request.origin == ORIGIN_NAMED &&
        settings->mode != MODE_CHECK && settings->mode != MODE_RANGE)
        note_once(advice, NOTE_DIRECTORY, job->name);
    if (job->result.status != STATUS_MISSING)
        return;
    if (settings->mode == MODE_CHECK && !text_is_ascii(job->name) && unicode_load())
        note_once(advice, NOTE_FORMS, job->name);
    if (!advice->first_missing)
        advice->first_missing = xstrdup(job->name);
}

void advise_after(struct advice *advice, const struct settings *settings, const struct job *job,
                  const struct verdict *verdict)
{
    const struct digest *expected = &job->request.hash.expected.digest;
    advice->has_match |= verdict->outcome == OUTCOME_MATCHED;
    advice->has_etag_match |= verdict->outcome == OUTCOME_MATCHED && expected->is_etag;
    advice->has_assumed_match |= verdict->outcome == OUTCOME_MATCHED && expected->is_assumed;
    if (verdict->outcome == OUTCOME_MISMATCHED)
        explain_mismatch(advice, settings, job, verdict);
    else if (verdict->outcome == OUTCOME_MISSING || verdict->outcome == OUTCOME_IGNORED ||
             verdict->outcome == OUTCOME_UNREADABLE)
        explain_error(advice, settings, job);
}

/*
 * When no untagged line matched, the list may be of another algorithm. A list of a common kind has
 * more likely just failed, so scripts, which expect no more than sha256sum says, get no note on it.
 */
static void name_lookalike(const struct advice *advice, const char *manifest)
{
    const struct algorithm *algorithm = advice->assumed;
    if (algorithm && algorithm->lookalike && !advice->has_assumed_match &&
        (!(algorithm->writes_untagged || algorithm->is_in_coreutils) || isatty(STDERR_FILENO)))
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

static void name_prefix(const struct settings *settings, const char *missing, const char *manifest)
{
    uint64_t count = settings->strip_components;
    struct stat status;
    for (const char *slash = missing + strspn(missing, "/");
         count < MOST_STRIPPED && (slash = strchr(slash, '/'));) {
        slash += strspn(slash, "/");
        count++;
        if (path_stat(settings->directory_fd, slash, &status, 0)) {
            message(manifest, "note: a missing file is found with --strip-components=%" PRIu64,
                    count);
            return;
        }
    }
}

void advise_on_list(struct advice *advice, const struct settings *settings, const char *name)
{
    name_lookalike(advice, name);
    if (advice->has_etag_mismatch && !advice->has_etag_match)
        note_once(advice, NOTE_ETAG, name);
    if (!advice->first_missing || settings->against)
        return;
    if (advice->first_missing[0] != '/' && !settings->directory)
        name_directory(advice->first_missing, name);
    if (!advice->has_match)
        name_prefix(settings, advice->first_missing, name);
}

void advice_clear(struct advice *advice)
{
    free(advice->first_missing);
    *advice = (struct advice){0};
}
