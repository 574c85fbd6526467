/*
 * Google Cloud Storage's clients. A listing has a heading for each object, and indented fields:
 *
 *     gs://bucket/name:                       Hashes [base64] for name:
 *       Hash (CRC32C):  4waSgw==                      Hash (crc32c):  4waSgw==
 *
 * A list of values has `BASE64<tab>name`, with nothing before the tab if there is no checksum.
 */
#include "base/size.h"
#include "base/text.h"
#include "digest/value.h"
#include "manifest/dialects.h"

#include <stdlib.h>
#include <strings.h>

#define URL_SCHEME "gs://"

/* The URL is the start of the name; the others come before it. */
static const char *const headings[] = {URL_SCHEME, "Hashes [base64] for ", "Hashes [hex] for "};

/* A folder's placeholder gives no job. */
static void init_object(struct job *job, const char *name, const struct object *object)
{
    if (!object_is_folder(name, object))
        init_entry(job, name, object);
}

/* Returns the name in a line of a list of values, or null. */
static const char *parse_value(const char *line, struct digest *digest)
{
    const char *tab = strchr(line, '\t');
    const bool is_value = tab && tab[1] != '\0' &&
                          digest_parse(line, (size_t)(tab - line), &algorithm_crc32c, digest) &&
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
        init_object(job, line + 1, &(struct object){0});
        return true;
    }
    struct digest digest;
    const char *name = parse_value(line, &digest);
    if (!name)
        return false;
    reader->gcloud = GCLOUD_VALUES;
    reader->has_base64 = true;
    init_object(job, name, &(struct object){.digest = digest});
    return true;
}

/* Returns the name in a heading, which runs up to the final colon; or null. */
static const char *parse_heading(const char *line)
{
    line += text_leading_blanks(line);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(line, headings[i]) && line[text_trimmed_length(line) - 1] == ':')
            return i == 0 ? object_without_bucket(line) : line + strlen(headings[i]);
    }
    return NULL;
}

bool gcloud_is_heading(const char *line)
{
    return text_starts_with(line + text_leading_blanks(line), URL_SCHEME) || parse_heading(line);
}

/* The job may borrow the name, so it is freed only when the next object begins. */
static void end_object(struct reader *reader, struct job *job)
{
    reader->is_object_open = false;
    init_object(job, reader->object_name, &reader->object);
}

void gcloud_settle_earlier(struct reader *reader, const char *next_line, struct job *job)
{
    if (reader->is_object_open &&
        (!next_line || gcloud_is_heading(next_line) || gcloud_is_value(next_line)))
        end_object(reader, job);
    if (!job->name && reader->has_dismissed_object && next_line && gcloud_is_value(next_line)) {
        reader->has_dismissed_object = false;
        init_line_notice(reader, job, NOTICE_ERROR,
                         "an earlier line is an object with no checksum");
    }
}

static void begin_object(struct reader *reader, const char *name, struct job *job)
{
    const char *colon = strrchr(name, ':');
    free(reader->object_name);
    reader->gcloud = GCLOUD_LISTING;
    char *copy = strndup(name, colon ? (size_t)(colon - name) : 0);
    reader->object = (struct object){0};
    reader->object_name = copy;
    reader->is_object_open = copy != NULL;
    reader->has_checksum_field = false;
    if (!copy)
        init_damage(reader, job, "Cannot allocate memory");
    else if (reader->has_dismissed_url)
        init_line_notice(reader, job, NOTICE_ERROR,
                         "an earlier line is a folder: " UNLISTED_FOLDER_TEXT);
    reader->has_dismissed_url = false;
}

/* Returns the `#` of a name that ends as `ls -a` ends it, with a generation; or null. */
static char *find_generation(const char *name)
{
    char *mark = strrchr(name, '#');
    return mark && mark[1] != '\0' && text_is_made_of(mark + 1, "0123456789") ? mark : NULL;
}

static void read_checksum(struct reader *reader, const char *value, struct job *job)
{
    struct object *object = &reader->object;
    if (!reader->is_object_open || reader->has_checksum_field) {
        init_line_notice(reader, job, NOTICE_ERROR, "a checksum with no object's name above it");
        return;
    }
    reader->has_checksum_field = true;
    if (!digest_parse_pasted(value, strlen(value), &algorithm_crc32c, &object->digest))
        object->digest.algorithm = NULL;
    if (!find_generation(reader->object_name))
        end_object(reader, job);
}

/* Only this field tells a version from an object that has `#` and digits in its own name. */
static void read_generation(struct reader *reader, const char *value)
{
    char *mark = reader->is_object_open ? find_generation(reader->object_name) : NULL;
    if (mark && text_equals(mark + 1, value)) {
        *mark = '\0';
        reader->is_object_open = !reader->object.is_noncurrent;
    }
}

/* Returns the value, without its blanks, if the line is that field; or null. */
static const char *field(char *text, const char *label)
{
    if (strncasecmp(text, label, strlen(label)) != 0)
        return NULL;
    text[text_trimmed_length(text)] = '\0';
    text += strlen(label);
    return text + text_leading_blanks(text);
}

static void read_field(struct reader *reader, char *text)
{
    struct object *object = &reader->object;
    const char *value;
    if ((value = field(text, "Content-Length:")))
        object->has_size = size_parse(value, UNITS_NONE, &object->size);
    else if ((value = field(text, "Content-Encoding:")))
        object->is_gzipped = text_equals(value, "gzip");
    else if ((value = field(text, "Generation:")))
        read_generation(reader, value);
    else if (field(text, "Noncurrent Time:"))
        object->is_noncurrent = true;
}

/* A URL with no colon is all that `ls` shows of a subfolder or, without -L, of an object. */
static void read_bare_url(char *url, struct job *job)
{
    url[text_trimmed_length(url)] = '\0';
    if (text_ends_with(url, "/"))
        job_init_error(job, url, (struct error){.reason = UNLISTED_FOLDER_TEXT});
    else
        init_unverifiable(job, object_without_bucket(url),
                          "the listing has no checksum for it; list with -L");
}

bool gcloud_read_listing(struct reader *reader, char *line, struct job *job)
{
    char *text = line + text_leading_blanks(line);
    const char *name = parse_heading(text);
    if (name) {
        begin_object(reader, name, job);
        return true;
    }
    const char *checksum = field(text, "Hash (crc32c):");
    if (checksum) {
        read_checksum(reader, checksum, job);
        return true;
    }
    /* At the margin of another list, a URL is a title. */
    if (text_starts_with(text, URL_SCHEME) && (text > line || reader->gcloud == GCLOUD_LISTING))
        read_bare_url(text, job);
    else if (text_starts_with(text, URL_SCHEME))
        reader->has_dismissed_url = true;
    else if (text > line && reader->gcloud == GCLOUD_LISTING)
        read_field(reader, text);
    /* Other fields are indented, but the JSON of an access list may close at the margin. */
    return job->name ||
           (reader->gcloud == GCLOUD_LISTING &&
            (text > line || text_is_made_of(line, "[]{},") || text_starts_with(line, "TOTAL: ")));
}

bool gcloud_is_start_of_heading(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(line, headings[i]) || text_starts_with(headings[i], line))
            return true;
    }
    return false;
}
