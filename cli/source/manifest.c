#include "source/manifest.h"

#include "base/text.h"
#include "source/operands.h"

#include <errno.h>
#include <stdlib.h>

#define SIDECAR_SUFFIX ".crc32c"

static bool find_sidecar_target(struct manifest *manifest, const char *name)
{
    if (!text_ends_with(name, SIDECAR_SUFFIX) || text_equals(path_base_name(name), SIDECAR_SUFFIX))
        return true;
    manifest->sidecar_target = strndup(name, strlen(name) - strlen(SIDECAR_SUFFIX));
    manifest->parser.sidecar_target = manifest->sidecar_target;
    return manifest->sidecar_target != NULL;
}

bool manifest_open(struct manifest *manifest, const char *name, const struct settings *settings,
                   int data_directory)
{
    const bool is_standard_input = text_equals(name, "-");
    *manifest = (struct manifest){
        .settings = settings,
        .name = is_standard_input ? "standard input" : name,
        .fd = -1,
        .lines = {.ends = settings->zero ? ENDS_NUL : ENDS_TEXT},
        .parser = {.preferred = settings->algorithm,
                   .has_nul_ends = settings->zero,
                   .is_standard_input_taken =
                       is_standard_input || settings_list_names_on_stdin(settings)},
        .resolver = {.settings = settings, .directory = data_directory},
    };
    manifest->lines.stream = decoder_start(&manifest->decoder, stream_of_descriptor(&manifest->fd));
    if (!find_sidecar_target(manifest, name))
        return false;
    manifest->fd = operands_open_list(name);
    /* A closed standard input fails at the first read instead, as in sha256sum. */
    return manifest->fd >= 0 || is_standard_input;
}

static const char *why_unverifiable(const struct settings *settings, const struct entry *entry)
{
    if (entry->kind == ENTRY_NO_CHECKSUM)
        return "the listing has no checksum for it";
    if (settings->is_algorithm_chosen && entry->digest.algorithm != settings->algorithm)
        return "its checksum is of another algorithm than --algorithm names";
    return algorithm_load(entry->digest.algorithm);
}

static void start_file_job(struct manifest *manifest, const struct entry *entry, struct job *job)
{
    const struct location location = resolve_name(&manifest->resolver, entry->name);
    struct request *request = &job->request;
    request->refusal = location.error;
    if (!error_is_set(request->refusal))
        request->refusal.reason = why_unverifiable(manifest->settings, entry);
    job_init(job, JOB_FILE, location.name);
    request->hash =
        (struct hash_request){GOAL_VERIFY, entry->digest, manifest->settings->part_size};
    request->is_untagged = entry->is_untagged;
    request->is_respelled = location.is_respelled;
    if (!entry->is_literal && text_equals(entry->name, "-"))
        request->origin = ORIGIN_STANDARD_INPUT;
}

static void end_job(struct manifest *manifest, struct job *job)
{
    if (!operands_close_list(manifest->fd) && !error_is_set(manifest->damage))
        manifest->damage.number = errno;
    manifest->fd = -1;
    job_init(job, JOB_MANIFEST_END, manifest->name);
    job->notice = (struct notice){.line = manifest->damage_line, .error = manifest->damage};
}

static void start_job(struct manifest *manifest, const struct entry *entry, struct job *job)
{
    if (entry->kind == ENTRY_SUM || entry->kind == ENTRY_NO_CHECKSUM) {
        start_file_job(manifest, entry, job);
    } else if (entry->kind == ENTRY_DAMAGE) {
        manifest->damage.reason = entry->text;
        manifest->damage_line = entry->line;
        end_job(manifest, job);
    } else if (entry->kind == ENTRY_MALFORMED) {
        const enum notice_kind kind =
            entry->is_foreign ? NOTICE_FOREIGN_LINE : NOTICE_MALFORMED_LINE;
        job_init_notice(job, manifest->name, (struct notice){kind, entry->line, {entry->text, 0}});
    } else {
        const enum notice_kind kind = entry->kind == ENTRY_NOTE ? NOTICE_NOTE : NOTICE_ERROR;
        job_init_notice(job, manifest->name, (struct notice){kind, entry->line, {entry->text, 0}});
    }
}

static void note_damage(struct manifest *manifest, enum line_status status)
{
    struct error *damage = &manifest->damage;
    if (status == LINE_HAS_NUL)
        damage->reason =
            "the line holds a NUL byte; NUL-ended records need -z, and UTF-16 a byte-order mark";
    else if (status == LINE_TOO_LONG)
        damage->reason = LINE_TOO_LONG_TEXT;
    else if (errno == EILSEQ)
        damage->reason = "the list starts as UTF-16, but is not valid UTF-16";
    else /* sha256sum never gives the cause; these two are the cases that scripts have seen */
        *damage = (struct error){"read error", errno == EISDIR || errno == EBADF ? 0 : errno};
    manifest->damage_line = status == LINE_ERROR ? 0 : manifest->lines.number;
}

enum pull manifest_next(struct manifest *manifest, bool may_wait, struct job *job)
{
    struct entry entry;
    while (!parser_next(&manifest->parser, &entry)) {
        if (manifest->is_read) {
            end_job(manifest, job);
            return PULL_READY;
        }
        struct line line;
        const enum line_status status = lines_next(&manifest->lines, may_wait, &line);
        if (status == LINE_WOULD_WAIT)
            return PULL_WOULD_WAIT;
        manifest->is_read = status != LINE_READY;
        if (status != LINE_READY && status != LINE_END)
            note_damage(manifest, status);
        manifest->parser.is_utf16 = decoder_is_utf16(&manifest->decoder);
        parser_feed(&manifest->parser, manifest->is_read ? NULL : &line, manifest->lines.number);
    }
    start_job(manifest, &entry, job);
    return PULL_READY;
}

void manifest_free(struct manifest *manifest)
{
    (void)operands_close_list(manifest->fd);
    free(manifest->sidecar_target);
    lines_free(&manifest->lines);
    parser_free(&manifest->parser);
    resolver_free(&manifest->resolver);
}
