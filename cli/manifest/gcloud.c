/*
 * Google Cloud Storage's clients. A listing has a heading for each object, and indented fields:
 *
 *     gs://bucket/name:                       Hashes [base64] for name:
 *       Hash (CRC32C):  4waSgw==                      Hash (crc32c):  4waSgw==
 *
 * A list of values has `BASE64<tab>name`, with nothing before the tab if there is no checksum.
 */
#include "base/memory.h"
#include "base/size.h"
#include "base/text.h"
#include "manifest/formats.h"

#include <stdlib.h>

#define URL_SCHEME "gs://"

/* How an object's heading starts. `gs://` is a part of the name, and the others come before it. */
static const char *const headings[] = {URL_SCHEME, "Hashes [base64] for ", "Hashes [hex] for "};

/* ---- A list of values */

/* Returns the name, or null. */
static const char *parse_value(const char *text, struct digest *digest)
{
    const char *tab = strchr(text, '\t');
    const size_t length = tab && tab[1] != '\0' ? (size_t)(tab - text) : 0;
    const bool is_value = length > 0 && text[length - 1] == '=' &&
                          (digest_parse(text, length, &algorithm_crc32c, digest) ||
                           digest_parse(text, length, &algorithm_md5, digest));
    return is_value ? tab + 1 : NULL;
}

bool gcloud_is_value(const char *text)
{
    return parse_value(text, &(struct digest){0}) != NULL;
}

bool gcloud_read_value(struct text_list *list, const char *text)
{
    struct object object = {0};
    const bool lacks_value =
        list->gcloud.kind == GCLOUD_VALUES && text[0] == '\t' && text[1] != '\0';
    const char *name = lacks_value ? text + 1 : parse_value(text, &object.digest);
    if (!name)
        return false;
    list->gcloud.kind = GCLOUD_VALUES;
    text_list_note_kind(list, &object.digest);
    list->reader->is_bucket = true;
    struct listed entry = entry_of(list->reader, name, &object);
    entry.is_key = true;
    give_object(list->reader, &entry);
    return true;
}

/* ---- A listing */

/* Returns the name in a heading, which runs up to the final colon; or null. */
static const char *parse_heading(const char *text)
{
    text += text_leading_blanks(text);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(text, headings[i]) && text[text_trimmed_length(text) - 1] == ':')
            return i == 0 ? name_without_bucket(text) : text + strlen(headings[i]);
    }
    return NULL;
}

bool gcloud_is_heading(const char *text)
{
    return text_starts_with(text + text_leading_blanks(text), URL_SCHEME) || parse_heading(text);
}

bool gcloud_is_start_of_heading(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(text, headings[i]) || text_starts_with(headings[i], text))
            return true;
    }
    return false;
}

static void begin_object(struct text_list *list, const char *name, bool is_key)
{
    struct gcloud *gcloud = &list->gcloud;
    const char *colon = strrchr(name, ':');
    list->reader->is_bucket = true;
    if (gcloud->has_passed_url)
        give_notice(list->reader, OUTCOME_ERROR,
                    "an earlier line is a folder: " UNLISTED_FOLDER_TEXT);
    free(gcloud->name);
    *gcloud = (struct gcloud){
        GCLOUD_LISTING, require_memory(strndup(name, colon ? (size_t)(colon - name) : 0)),
        .is_open = true, .is_key = is_key, .has_passed_object = gcloud->has_passed_object};
}

static void end_object(struct text_list *list)
{
    struct gcloud *gcloud = &list->gcloud;
    struct listed entry = entry_of(list->reader, gcloud->name, &gcloud->object);
    entry.values = &gcloud->values;
    entry.is_key = gcloud->is_key;
    gcloud->is_open = false;
    give_object(list->reader, &entry);
}

void gcloud_look_back(struct text_list *list, const char *text)
{
    struct gcloud *gcloud = &list->gcloud;
    if (gcloud->is_open && (!text || gcloud_is_heading(text) || gcloud_is_value(text)))
        end_object(list);
    if (gcloud->has_passed_object && text && gcloud_is_value(text)) {
        gcloud->has_passed_object = false;
        give_notice(list->reader, OUTCOME_ERROR, "an earlier line is an object with no checksum");
    }
}

/* Returns the `#` of a name that ends as `ls -a` ends it, with a generation; or null. */
static char *find_generation(const char *name)
{
    char *mark = strrchr(name, '#');
    return mark && mark[1] != '\0' && text_is_made_of(mark + 1, "0123456789") ? mark : NULL;
}

static void read_checksum(struct text_list *list, const char *value)
{
    struct gcloud *gcloud = &list->gcloud;
    struct digest digest;
    if (!gcloud->is_open || gcloud->has_checksum_field) {
        give_notice(list->reader, OUTCOME_ERROR, "a checksum with no object's name above it");
        return;
    }
    gcloud->has_checksum_field = true;
    if (guess_known_value(value, strlen(value), &algorithm_crc32c, &digest)) {
        gcloud->object.digest = digest;
        digests_add(&gcloud->values, &digest);
    }
    /*
     * The entry can be given now, unless it needs a later field: the generation, for a name that
     * ends in one, or the MD5, for --against.
     */
    if (!find_generation(gcloud->name) && !list->reader->settings->against)
        end_object(list);
}

/* Only this field tells a version from an object that has `#` and digits in its own name. */
static void read_generation(struct gcloud *gcloud, const char *value)
{
    char *mark = gcloud->is_open ? find_generation(gcloud->name) : NULL;
    if (mark && text_equals(mark + 1, value)) {
        *mark = '\0';
        gcloud->is_open = !gcloud->is_noncurrent;
    }
}

/* If the line is that field, returns its value. Otherwise null. */
static const char *take_field(const char *text, const char *label)
{
    if (strncasecmp(text, label, strlen(label)) != 0)
        return NULL;
    text += strlen(label);
    return text + text_leading_blanks(text);
}

static void read_field(struct gcloud *gcloud, const char *text)
{
    struct digest md5;
    const char *value = take_field(text, "Hash (md5):");
    if (value && digest_parse(value, strlen(value), &algorithm_md5, &md5))
        digests_add(&gcloud->values, &md5);
    else if ((value = take_field(text, "Content-Length:")))
        gcloud->object.has_size = size_parse(value, UNITS_NONE, &gcloud->object.size);
    else if ((value = take_field(text, "Content-Encoding:")))
        gcloud->object.is_gzipped = text_equals(value, "gzip");
    else if ((value = take_field(text, "Generation:")))
        read_generation(gcloud, value);
    else if (take_field(text, "Noncurrent Time:") || take_field(text, "Soft Delete Time:"))
        gcloud->is_noncurrent = true;
}

/* A URL with no colon is all that `ls` shows of a subfolder or, without -L, of an object. */
static void read_bare_url(struct reader *reader, const char *url)
{
    const struct listed entry =
        damaged_entry(reader, name_without_bucket(url), NO_CHECKSUM_TEXT "; list with -L");
    if (text_ends_with(url, "/"))
        give_error(reader, url, UNLISTED_FOLDER_TEXT);
    else
        give_entry(reader, &entry);
}

bool gcloud_read_listing(struct text_list *list, const char *line)
{
    const bool is_indented = text_is_blank(line[0]);
    const bool is_in_listing = list->gcloud.kind == GCLOUD_LISTING;
    const char *text = text_list_copy_name(list, span_trim(span_of(line), TEXT_BLANKS "\r\n"));
    const bool is_url = text_starts_with(text, URL_SCHEME);
    const char *name = parse_heading(text);
    const char *checksum = take_field(text, "Hash (crc32c):");
    if (name) {
        begin_object(list, name, is_url);
    } else if (checksum) {
        read_checksum(list, checksum);
    } else if (is_url && (is_indented || is_in_listing)) {
        read_bare_url(list->reader, text);
    } else if (is_in_listing && is_indented) {
        read_field(&list->gcloud, text);
    } else {
        /*
         * Outside a listing, an unindented URL is a title. It is remembered, in case a listing
         * follows.
         */
        list->gcloud.has_passed_url |= is_url;
        list->gcloud.has_passed_object |= line[0] == '\t' && text[0] != '\0';
        /* Fields are indented, but the JSON of an access list may close at the margin. */
        return is_in_listing &&
               (text_is_made_of(text, "[]{},") || text_starts_with(text, "TOTAL: "));
    }
    return true;
}
