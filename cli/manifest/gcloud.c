/*
 * Google Cloud Storage's clients. A listing has a heading for each object, and indented fields:
 *
 *     gs://bucket/name:                       Hashes [base64] for name:
 *       Hash (CRC32C):  4waSgw==                      Hash (crc32c):  4waSgw==
 *
 * A list of values has `BASE64<tab>name`, with nothing before the tab if there is no checksum.
 */
#include "base/text.h"
#include "manifest/dialects.h"

#include <stdlib.h>
#include <strings.h>

#define URL_SCHEME "gs://"
#define CHECKSUM_FIELD "Hash (crc32c):"

/* The URL is the start of the name; the others come before it. */
static const char *const headings[] = {URL_SCHEME, "Hashes [base64] for ", "Hashes [hex] for "};

/* `digest` is null if the object has none. A folder's placeholder gives no job. */
static void init_object(struct job *job, const char *name, const struct digest *digest)
{
    const struct digest empty = digest_of_crc(ALGORITHM_CRC32C, 0);
    const size_t length = text_trimmed_length(name); /* an editor may have added blanks */
    const bool is_folder = name[0] == '\0' || (length > 0 && name[length - 1] == '/');
    if (!is_folder || (digest && !digest_equals(digest, &empty)))
        init_entry(job, name, digest);
}

/* Returns the name in a line of a list of values, or null. */
static const char *parse_value(const char *line, struct digest *digest)
{
    const char *tab = strchr(line, '\t');
    const bool is_value = tab && tab[1] != '\0' &&
                          digest_parse(line, (size_t)(tab - line), ALGORITHM_CRC32C, digest) &&
                          digest->encoding == ENCODING_BASE64;
    return is_value ? tab + 1 : NULL;
}

bool gcloud_is_value(const char *line)
{
    return parse_value(line, &(struct digest){0}) != NULL;
}

bool gcloud_read_value(struct reader *reader, char *line, struct job *job)
{
    if (reader->gcloud == GCLOUD_VALUES && line[0] == '\t' && line[1] != '\0') {
        init_object(job, line + 1, NULL);
        return true;
    }
    struct digest digest;
    const char *name = parse_value(line, &digest);
    if (!name)
        return false;
    reader->gcloud = GCLOUD_VALUES;
    reader->has_base64 = true;
    init_object(job, name, &digest);
    return true;
}

static const char *without_bucket(const char *url)
{
    url += strlen(URL_SCHEME);
    url += strcspn(url, "/");
    return url + (*url == '/');
}

/* Returns the name in a heading, which runs up to the final colon; or null. */
static const char *parse_heading(const char *line)
{
    line += text_leading_blanks(line);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(line, headings[i]) && line[text_trimmed_length(line) - 1] == ':')
            return i == 0 ? without_bucket(line) : line + strlen(headings[i]);
    }
    return NULL;
}

void gcloud_settle_earlier(struct reader *reader, const char *next_line, struct job *job)
{
    if (reader->awaits_checksum &&
        (!next_line || parse_heading(next_line) || gcloud_is_value(next_line))) {
        reader->awaits_checksum = false;
        init_object(job, reader->object, NULL);
    }
    if (!job->name && reader->has_dismissed_object && next_line && gcloud_is_value(next_line)) {
        reader->has_dismissed_object = false;
        init_line_notice(reader, job, NOTICE_ERROR,
                         "an earlier line is an object with no checksum");
    }
}

static void begin_object(struct reader *reader, const char *name, struct job *job)
{
    const char *colon = strrchr(name, ':');
    free(reader->object);
    reader->gcloud = GCLOUD_LISTING;
    reader->object = strndup(name, colon ? (size_t)(colon - name) : 0);
    reader->awaits_checksum = reader->object != NULL;
    if (!reader->object)
        init_damage(reader, job, "Cannot allocate memory");
}

static void read_checksum(struct reader *reader, const char *value, struct job *job)
{
    if (!reader->awaits_checksum) {
        init_line_notice(reader, job, NOTICE_ERROR, "a checksum with no object's name above it");
        return;
    }
    reader->awaits_checksum = false;
    struct digest digest;
    const bool is_valid = digest_parse_pasted(value, ALGORITHM_CRC32C, &digest);
    init_object(job, reader->object, is_valid ? &digest : NULL);
}

bool gcloud_read_listing(struct reader *reader, char *line, struct job *job)
{
    const char *text = line + text_leading_blanks(line);
    const char *name = parse_heading(text);
    if (name) {
        begin_object(reader, name, job);
        return true;
    }
    if (strncasecmp(text, CHECKSUM_FIELD, strlen(CHECKSUM_FIELD)) == 0) {
        read_checksum(reader, text + strlen(CHECKSUM_FIELD), job);
        return true;
    }
    /* Other fields are indented, but the JSON of an access list may close at the margin. */
    return reader->gcloud == GCLOUD_LISTING &&
           (text > line || text_is_made_of(line, "[]{},") || text_starts_with(line, "TOTAL: "));
}

bool gcloud_is_start_of_heading(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(line, headings[i]) || text_starts_with(headings[i], line))
            return true;
    }
    return false;
}
