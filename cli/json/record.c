/* The fields of a record. Only those at the right depth count: a user's metadata may hold any. */
#include "json/record.h"

#include "base/macros.h"
#include "base/text.h"
#include "digest/value.h"
#include "json/json.h"

#include <errno.h>
#include <stdlib.h>

/* What the aws CLI, gcloud, the GCS JSON API and rclone call each fact. */
static const char *const names[] = {"Key", "name", "Path", "url", NULL};
static const char *const sizes[] = {"Size", "ContentLength", "ObjectSize", "size", NULL};
static const char *const encodings[] = {"ContentEncoding", "content_encoding", "contentEncoding",
                                        NULL};
static const char *const retirements[] = {"noncurrent_time", "timeDeleted", NULL};
static const char *const groups_of_values[] = {"Checksum", "Hashes", NULL};
/* digest_label() knows their algorithms. */
static const char *const values[] = {"ChecksumCRC32C",
                                     "ChecksumCRC64NVME",
                                     "ChecksumCRC32",
                                     "ChecksumXXHASH64",
                                     "ChecksumXXHASH3",
                                     "ChecksumXXHASH128",
                                     "ChecksumMD5",
                                     "crc32c_hash",
                                     "md5_hash",
                                     "md5Hash",
                                     "crc32c",
                                     "crc32",
                                     "xxh3",
                                     "xxh128",
                                     "md5",
                                     "MD5",
                                     NULL};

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
static bool read_parts(json_object *parts, struct object *object)
{
    uint64_t count;
    if (!value_to_size(value_member(parts, "TotalPartsCount"), &count) || count == 0 ||
        count > DIGEST_MAX_PARTS)
        return true;
    object->part_count = (uint32_t)count;
    json_object *list = value_member(parts, "Parts");
    const size_t listed = value_count(list);
    uint64_t *ends = listed > 0 ? calloc(listed, sizeof *ends) : NULL;
    if (!ends)
        return listed == 0;

    bool is_valid = true;
    for (size_t i = 0; i < listed && is_valid; i++) {
        const uint64_t start = i > 0 ? ends[i - 1] : 0;
        uint64_t size = 0;
        is_valid =
            value_to_size(value_member(json_c.json_object_array_get_idx(list, i), "Size"), &size) &&
            size > 0 && size < UINT64_MAX - start;
        ends[i] = start + size;
    }
    if (is_valid && listed == count) {
        object->part_ends = ends;
        return true;
    }
    object->part_size = is_valid ? ends[0] : 0;
    free(ends);
    return true;
}

/* Takes a field's value if it is usable, and better than the object's so far. */
static void consider(json_object *record, const char *field, const struct algorithm *chosen,
                     struct object *object)
{
    const char *text = value_text(value_member(record, field));
    const struct algorithm *algorithm = text ? digest_label(field, strlen(field)) : NULL;
    struct digest digest;
    if (!algorithm || (chosen && algorithm != chosen) ||
        !algorithm_is_better(algorithm, object->digest.algorithm) ||
        !digest_parse_pasted(text, strlen(text), algorithm, &digest))
        return;
    /* An upload in parts has only a composite of xxHash, which is not computed here. */
    if (object->part_count > 0 && !algorithm->is_crc && algorithm->parts == PARTS_NONE)
        return;
    object->why_none = algorithm_load(algorithm);
    digest.is_labelled = true;
    digest.is_etag = text_equals(field, "ETag");
    if (!object->why_none)
        object->digest = digest;
}

static bool etag_is_no_md5(json_object *record)
{
    return has_text(value_member(record, "ServerSideEncryption"), "aws:kms") ||
           value_member(record, "SSECustomerAlgorithm") ||
           has_text(value_member(record, "StorageClass"), "EXPRESS_ONEZONE");
}

static void read_value(json_object *record, const struct algorithm *chosen, struct object *object)
{
    json_object *group = first_of(record, groups_of_values);
    for (const char *const *field = values; *field; field++)
        consider(group && value_member(group, *field) ? group : record, *field, chosen, object);
    if (!object->digest.algorithm && etag_is_no_md5(record))
        object->why_none = "its ETag is no MD5, as it is under SSE-KMS or SSE-C, or in a directory "
                           "bucket; head-object with --checksum-mode ENABLED may give a checksum";
    else
        consider(record, "ETag", chosen, object);
    if (chosen && !object->digest.algorithm && !object->why_none)
        object->why_none = "the record has no checksum of the kind that --algorithm names";
}

bool record_read(json_object *record, const struct algorithm *chosen, struct object *object)
{
    record = unwrap(record);
    *object = (struct object){.is_gzipped = has_text(first_of(record, encodings), "gzip"),
                              .is_noncurrent = first_of(record, retirements) != NULL};
    object->has_size = value_to_size(first_of(record, sizes), &object->size);
    if (!read_parts(value_member(record, "ObjectParts"), object))
        return false;
    read_value(record, chosen, object);
    return true;
}

static const char *read_parsed(json_object *value, const struct algorithm *chosen,
                               struct object *object)
{
    if (value_count(value) == 1)
        value = json_c.json_object_array_get_idx(value, 0);
    if (json_c.json_object_get_type(value) != json_type_object || value_member(value, "Contents") ||
        value_member(value, "items"))
        return "the JSON is not one object's record; give a listing to -c";
    if (!record_read(value, chosen, object))
        return strerror(ENOMEM);
    if (!object->why_none)
        object->why_none = "the record has no checksum";
    return NULL;
}

const char *json_read_object(const char *text, const struct algorithm *chosen,
                             struct object *object)
{
    if (value_load())
        return value_load();
    if (strlen(text) > LINE_LIMIT)
        return "the JSON is longer than 1 MiB";
    json_tokener *parser = value_new_parser(0);
    if (!parser)
        return strerror(ENOMEM);
    size_t used;
    json_object *value = value_parse(parser, text, strlen(text), &used);
    const enum json_tokener_error error = json_c.json_tokener_get_error(parser);
    const char *failure = NULL;
    if (error != json_tokener_success)
        failure = value_explain(error);
    else if (!text_is_made_of(text + used, JSON_SPACE))
        failure = "more text follows the JSON";
    else
        failure = read_parsed(value, chosen, object);
    json_c.json_object_put(value);
    json_c.json_tokener_free(parser);
    return failure;
}
