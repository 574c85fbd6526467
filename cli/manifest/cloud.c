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

/* `digest` is null if the object has none. A folder's placeholder gives no entry. */
void describe_object(const char *name, const struct digest *digest, struct entry *entry)
{
    const struct digest empty = digest_of_crc(ALGORITHM_CRC32C, 0);
    const size_t length = text_trimmed_length(name); /* an editor may have added blanks */
    const bool is_folder = name[0] == '\0' || (length > 0 && name[length - 1] == '/');
    entry->name = name;
    entry->is_literal = true;
    entry->is_untagged = false;
    if (digest)
        entry->digest = *digest;
    if (is_folder && (!digest || digest_equals(digest, &empty)))
        entry->kind = ENTRY_NONE;
    else
        entry->kind = digest ? ENTRY_SUM : ENTRY_NO_CHECKSUM;
}

void close_object(struct parser *parser)
{
    if (!parser->awaits_checksum)
        return;
    parser->awaits_checksum = false;
    free(parser->closed_object);
    parser->closed_object = parser->object;
    parser->object = NULL;
    describe_object(parser->closed_object, NULL, &parser->earlier);
}

bool read_object_value(struct parser *parser, char *line, struct entry *entry)
{
    const char *tab = strchr(line, '\t');
    if (!tab || tab[1] == '\0')
        return false;
    if (tab == line && parser->cloud == CLOUD_VALUES) {
        describe_object(tab + 1, NULL, entry);
        return true;
    }
    struct digest digest;
    if (!digest_parse(line, (size_t)(tab - line), ALGORITHM_CRC32C, &digest) ||
        digest.encoding != ENCODING_BASE64)
        return false;

    close_object(parser);
    if (parser->were_any_dismissed && parser->earlier.kind == ENTRY_NONE) {
        parser->were_any_dismissed = false;
        parser->earlier = (struct entry){.kind = ENTRY_FAULT,
                                         .line = entry->line,
                                         .text = "an earlier line is an object with no checksum"};
    }
    parser->cloud = CLOUD_VALUES;
    parser->has_base64 = true;
    describe_object(tab + 1, &digest, entry);
    return true;
}

static const char *without_bucket(const char *name)
{
    if (!text_starts_with(name, URL_SCHEME))
        return name;
    name += strlen(URL_SCHEME);
    name += strcspn(name, "/");
    return name + (*name == '/');
}

static void open_object(struct parser *parser, const char *name, struct entry *entry)
{
    close_object(parser);
    free(parser->object);
    parser->cloud = CLOUD_LISTING;
    parser->object = strdup(without_bucket(name));
    parser->awaits_checksum = parser->object != NULL;
    if (!parser->object) {
        entry->kind = ENTRY_DAMAGE;
        entry->text = "Cannot allocate memory";
    }
}

static bool read_heading(struct parser *parser, char *line, struct entry *entry)
{
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (!text_starts_with(line, headings[i]))
            continue;
        char *colon = line + text_trimmed_length(line) - 1;
        if (*colon != ':')
            return false;
        *colon = '\0';
        open_object(parser, text_starts_with(line, URL_SCHEME) ? line : line + strlen(headings[i]),
                    entry);
        return true;
    }
    return false;
}

static void read_checksum(struct parser *parser, const char *value, struct entry *entry)
{
    if (!parser->awaits_checksum) {
        entry->kind = ENTRY_FAULT;
        entry->text = "a checksum with no object's name above it";
        return;
    }
    parser->awaits_checksum = false;
    struct digest digest;
    const bool is_valid = digest_parse_pasted(value, ALGORITHM_CRC32C, &digest);
    describe_object(parser->object, is_valid ? &digest : NULL, entry);
}

bool read_listing_line(struct parser *parser, char *line, struct entry *entry)
{
    char *text = line + text_leading_blanks(line);
    if (read_heading(parser, text, entry))
        return true;
    if (strncasecmp(text, CHECKSUM_FIELD, strlen(CHECKSUM_FIELD)) == 0) {
        read_checksum(parser, text + strlen(CHECKSUM_FIELD), entry);
        return true;
    }
    /* The JSON of an access list may close at the margin. */
    return parser->cloud == CLOUD_LISTING &&
           (text > line || text_is_made_of(line, "[]{},") || text_starts_with(line, "TOTAL: "));
}

bool is_start_of_listing_line(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (text_starts_with(line, headings[i]) || text_starts_with(headings[i], line))
            return true;
    }
    return false;
}
