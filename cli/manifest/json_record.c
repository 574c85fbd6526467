/* The fields of records and pages. Only those at the right level count: metadata may hold any. */
#include "manifest/json_record.h"

#include "base/memory.h"
#include "base/text.h"
#include "manifest/json.h"

#include <stdlib.h>

/* What the aws CLI, gcloud, the GCS JSON API and rclone call each fact. */
static const char *const names[] = {"Key", "name", "Path", "url", NULL};
static const char *const sizes[] = {"Size", "ContentLength", "ObjectSize", "size", NULL};
static const char *const encodings[] = {"ContentEncoding", "content_encoding", "contentEncoding",
                                        NULL};
static const char *const retirements[] = {"noncurrent_time", "timeDeleted", NULL};
static const char *const groups_of_values[] = {"Checksum", "Hashes", NULL};
static const char *const next_pages[] = {"NextToken",   "NextContinuationToken", "NextMarker",
                                         "IsTruncated", "nextPageToken",         NULL};
static const char *const subfolders[] = {"CommonPrefixes", "prefixes", NULL};
/* digest_label() knows their algorithms. */
/* clang-format off */
static const char *const values[] = {
    "ChecksumCRC32C", "ChecksumCRC64NVME", "ChecksumCRC32", "ChecksumXXHASH64", "ChecksumXXHASH3",
    "ChecksumXXHASH128", "ChecksumMD5", "crc32c_hash", "md5_hash", "md5Hash", "crc32c", "crc32",
    "xxh3", "xxh128", "md5", "MD5", NULL};
/* clang-format on */

static json_object *first_of(json_object *record, const char *const *fields)
{
    json_object *member = NULL;
    while (*fields && !member)
        member = value_member(record, *fields++);
    return member;
}

static bool has_text(json_object *value, const char *start)
{
    return value_text(value) && text_starts_with(value_text(value), start);
}

/* ---- Pages */

static bool has_any(json_object *page, const char *const *fields)
{
    for (; *fields; fields++) {
        json_object *member = value_member(page, *fields);
        if (value_count(member) > 0 || value_is_true(member) ||
            (value_text(member) && *value_text(member)))
            return true;
    }
    return false;
}

bool page_holds_records(const char *name)
{
    return text_equals(name, "Contents") || text_equals(name, "items");
}

bool page_is_empty(json_object *page)
{
    return !record_name(page) && (value_member(page, "Prefix") || value_member(page, "kind"));
}

const char *page_why_incomplete(json_object *page)
{
    if (has_any(page, next_pages))
        return "the listing is incomplete, as more pages follow; list without --max-items, "
               "--max-keys or --no-paginate";
    return has_any(page, subfolders)
               ? "the listing leaves out what is in its subfolders; list without a delimiter"
               : NULL;
}

/* ---- Records */

/* `gcloud storage ls --json` wraps each record. */
static json_object *unwrap(json_object *record)
{
    return has_text(value_member(record, "type"), "cloud_object") ? value_member(record, "metadata")
                                                                  : record;
}

json_object *record_name(json_object *record)
{
    json_object *name = first_of(unwrap(record), names);
    return value_text(name) ? name : NULL;
}

/* A list of parts may be cut short. Their sizes rarely vary, so the first then stands for all. */
static void read_parts(json_object *parts, struct object *object)
{
    uint64_t count;
    if (!value_to_size(value_member(parts, "TotalPartsCount"), &count) || count == 0 ||
        count > DIGEST_MAX_PARTS)
        return;
    object->part_count = (uint32_t)count;
    json_object *list = value_member(parts, "Parts");
    const size_t listed = value_count(list);
    uint64_t *ends = xcalloc(listed, sizeof *ends);
    bool is_valid = listed > 0;
    for (size_t i = 0; i < listed && is_valid; i++) {
        const uint64_t start = i > 0 ? ends[i - 1] : 0;
        uint64_t size = 0;
        is_valid = value_to_size(value_member(value_item(list, i), "Size"), &size) && size > 0 &&
                   size < UINT64_MAX - start;
        ends[i] = start + size;
    }
    if (is_valid && listed == count) {
        object->part_ends = ends;
    } else {
        object->part_size = is_valid ? ends[0] : 0;
        free(ends);
    }
}

/* The search for the value to verify a record with. */
struct choice {
    const struct algorithm *wanted; /* by -a, or null */
    struct object *object;
    const char *why_none;
};

/* Takes a field's value if it is usable, and better than the object's so far. */
static void consider(struct choice *choice, json_object *record, const char *field)
{
    struct object *object = choice->object;
    const char *text = value_text(value_member(record, field));
    const struct algorithm *algorithm = text ? digest_label(field, strlen(field)) : NULL;
    struct digest digest;
    if (!algorithm || (choice->wanted && algorithm != choice->wanted) ||
        !algorithm_is_better(algorithm, object->digest.algorithm) ||
        !digest_parse_pasted(text, strlen(text), algorithm, &digest))
        return;
    /* An upload in parts has only a composite of xxHash, which is not computed here. */
    if (object->part_count > 0 && !algorithm->is_crc && algorithm->parts == PARTS_NONE)
        return;
    choice->why_none = algorithm_load(algorithm);
    digest.is_labelled = true;
    digest.is_etag = text_equals(field, "ETag");
    if (!choice->why_none)
        object->digest = digest;
}

static bool etag_is_no_md5(json_object *record)
{
    return has_text(value_member(record, "ServerSideEncryption"), "aws:kms") ||
           value_member(record, "SSECustomerAlgorithm") ||
           has_text(value_member(record, "StorageClass"), "EXPRESS_ONEZONE");
}

/* If the object gets no value, returns why; or null, if the record simply has none. */
static const char *read_record(json_object *record, const struct algorithm *wanted,
                               struct object *object)
{
    *object = (struct object){.is_gzipped = has_text(first_of(record, encodings), "gzip")};
    object->has_size = value_to_size(first_of(record, sizes), &object->size);
    read_parts(value_member(record, "ObjectParts"), object);

    struct choice choice = {wanted, object, NULL};
    json_object *group = first_of(record, groups_of_values);
    for (const char *const *field = values; *field; field++)
        consider(&choice, value_member(group, *field) ? group : record, *field);
    if (!object->digest.algorithm && etag_is_no_md5(record))
        return "its ETag is no MD5, as it is under SSE-KMS or SSE-C, or in a directory bucket; "
               "head-object with --checksum-mode ENABLED may give a checksum";
    consider(&choice, record, "ETag");
    if (object->digest.algorithm)
        return NULL;
    return choice.why_none || !wanted
               ? choice.why_none
               : "the record has no checksum of the kind that --algorithm names";
}

enum item record_give(struct reader *reader, json_object *record)
{
    const struct settings *settings = reader->settings;
    json_object *name = record_name(record);
    if (has_text(value_member(record, "type"), "prefix")) {
        reader->notice =
            (struct verdict){OUTCOME_ERROR, value_text(name), .cause.reason = UNLISTED_FOLDER_TEXT};
        return ITEM_NOTICE;
    }
    if (value_is_true(value_member(record, "IsDir")) || first_of(unwrap(record), retirements))
        return ITEM_NOTHING;

    struct object object;
    const char *why_none = read_record(
        unwrap(record), settings->is_algorithm_chosen ? settings->algorithm : NULL, &object);
    if (give_object(reader, value_text(name), &object) != ITEM_ENTRY) {
        free(object.part_ends);
        return ITEM_NOTHING;
    }
    struct listed *entry = &reader->entry;
    entry->spelling = SPELLING_EXACT;
    if (why_none)
        entry->why_unverifiable = why_none;
    if (value_has_nul(name)) {
        entry->why_unverifiable = "its key goes on with a NUL, which no file's name can hold";
        entry->if_absent = ABSENT_IS_DAMAGE;
    }
    return ITEM_ENTRY;
}

const char *json_read_object(const char *text, const struct algorithm *chosen,
                             struct object *object, const char **why_unverifiable)
{
    if (value_load())
        return value_load();
    if (strlen(text) > LINE_LIMIT)
        return "the JSON is longer than 1 MiB";
    json_tokener *parser = value_new_parser(0);
    const struct parsed parsed = value_parse(parser, text, strlen(text));
    json_object *record =
        value_count(parsed.value) == 1 ? value_item(parsed.value, 0) : parsed.value;
    const char *failure = parsed.is_incomplete ? "it stops short" : parsed.failure;
    if (!failure && !text_is_made_of(text + parsed.used, JSON_SPACE))
        failure = "more text follows the JSON";
    if (!failure && (!value_is_object(record) || value_member(record, "Contents") ||
                     value_member(record, "items")))
        failure = "the JSON is not one object's record; give a listing to -c";
    if (!failure) {
        const char *why_none = read_record(unwrap(record), chosen, object);
        *why_unverifiable =
            why_none || object->digest.algorithm ? why_none : "the record has no checksum";
    }
    value_free(parsed.value);
    value_free_parser(parser);
    return failure;
}
