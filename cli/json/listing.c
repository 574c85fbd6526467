/*
 * A listing, read a record at a time. It is any number of these, one after another:
 *
 *     [ RECORD, ... ]     { ..., "Contents": [ RECORD, ... ], ... }     RECORD
 *
 * json-c holds a whole value in memory, so only the outer punctuation is read here, and it parses
 * each record, key and member. An outer object's other members are gathered: at its end, they are
 * either a record, or what a page says of itself.
 */
#include "base/text.h"
#include "json/json.h"
#include "json/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* What comes next. */
enum state {
    AT_TOP,
    AT_FIRST_RECORD,
    AT_RECORD,
    AFTER_RECORD,
    AT_FIRST_KEY,
    AT_KEY,
    AFTER_KEY,
    AT_MEMBER,
    AFTER_MEMBER,
};

enum { PARSERS = 2 };

struct json_listing {
    struct lines *lines;
    const char *name;
    const struct algorithm *chosen;
    json_tokener *parsers[PARSERS]; /* for values one and two deep */

    enum state state;
    json_object *outer; /* the members so far, or null outside an outer object */
    json_object *key;
    bool is_page;       /* the outer object has an array of records */
    bool is_in_value;   /* a parser has its first bytes */
    size_t outer_bytes; /* of its members */
    size_t value_bytes;

    size_t unpassed; /* bytes that are read, but still in `lines` */
    uint64_t position;
    size_t line;
    bool has_job;
    bool has_object;
    char failure[160];
};

/* ---- Jobs */

static void end(const struct json_listing *listing, struct job *job, size_t line,
                struct error error)
{
    job_init(job, JOB_MANIFEST_END, listing->name);
    job->notice = (struct notice){.line = line, .error = error};
}

static void end_without_memory(const struct json_listing *listing, struct job *job)
{
    end(listing, job, 0, (struct error){.number = ENOMEM});
}

/* A barrier, as the text is the listing's. */
static void fail(struct json_listing *listing, struct job *job, const char *cause)
{
    (void)snprintf(listing->failure, sizeof listing->failure, "bad JSON at byte %" PRIu64 ": %s",
                   listing->position + 1, cause);
    end(listing, job, listing->line, (struct error){.reason = listing->failure});
    job->is_barrier = true;
}

static void init_object(struct job *job, json_object *name, const struct object *object)
{
    job_init(job, JOB_FILE, value_text(name));
    job_expect(job, object);
    if (strlen(value_text(name)) < (size_t)json_c.json_object_get_string_len(name)) {
        job->request.refusal.reason = "its key goes on with a NUL, which no file's name can hold";
        job->request.if_absent = ABSENT_IS_REFUSED;
    }
    /* Lists of parts can be long, so few may wait at once. */
    enum { FEW_PARTS = 256 };
    job->part_storage = object->part_ends;
    job->is_barrier |= object->part_count > FEW_PARTS;
}

static void take_record(struct json_listing *listing, json_object *record, struct job *job)
{
    json_object *name = record_name(record);
    const char *type = value_text(value_member(record, "type"));
    struct object object;
    if (!name)
        fail(listing, job, "a record has no name; to one from head-object, add its Key");
    else if (type && text_equals(type, "prefix"))
        job_init_error(job, value_text(name), (struct error){.reason = UNLISTED_FOLDER_TEXT});
    else if (!record_read(record, listing->chosen, &object))
        end_without_memory(listing, job);
    else if (value_is_true(value_member(record, "IsDir")) || object.is_noncurrent ||
             object_is_folder(value_text(name), &object))
        free(object.part_ends);
    else
        init_object(job, name, &object);

    listing->has_object |= job->name && job->kind == JOB_FILE;
    /* The record is about to be freed, so a job can't borrow its name. */
    if (job->name && job->kind != JOB_MANIFEST_END && !job->name_storage) {
        job_clear(job);
        end_without_memory(listing, job);
    }
}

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

static const char *why_incomplete(json_object *page)
{
    static const char *const tokens[] = {"NextToken",   "NextContinuationToken", "NextMarker",
                                         "IsTruncated", "nextPageToken",         NULL};
    static const char *const folders[] = {"CommonPrefixes", "prefixes", NULL};
    if (has_any(page, tokens))
        return "the listing is incomplete, as more pages follow; list without --max-items, "
               "--max-keys or --no-paginate";
    return has_any(page, folders)
               ? "the listing leaves out what is in its subfolders; list without a delimiter"
               : NULL;
}

static void take_outer(struct json_listing *listing, struct job *job)
{
    json_object *outer = listing->outer;
    const char *why = why_incomplete(outer);
    const bool is_empty_page =
        !record_name(outer) && (value_member(outer, "Prefix") || value_member(outer, "kind"));
    if (why)
        job_init_error(job, listing->name, (struct error){.reason = why});
    else if (!listing->is_page && !is_empty_page)
        take_record(listing, outer, job);
    json_c.json_object_put(outer);
    listing->outer = NULL;
}

/* ---- Bytes */

static void advance(struct json_listing *listing, const char *text, size_t count)
{
    for (const char *at = text; (at = memchr(at, '\n', count - (size_t)(at - text))); at++)
        listing->line++;
    listing->unpassed += count;
    listing->position += count;
}

static void take_value(struct json_listing *listing, json_object *value, struct job *job)
{
    if (listing->state == AT_RECORD) {
        take_record(listing, value, job);
        json_c.json_object_put(value);
        listing->state = AFTER_RECORD;
        return;
    }
    listing->outer_bytes += listing->value_bytes;
    if (listing->state == AT_KEY) {
        json_c.json_object_put(listing->key);
        listing->key = value;
        listing->state = AFTER_KEY;
        return;
    }
    listing->state = AFTER_MEMBER;
    if (json_c.json_object_object_add(listing->outer, value_text(listing->key), value) != 0) {
        json_c.json_object_put(value);
        end_without_memory(listing, job);
    }
}

static void feed_parser(struct json_listing *listing, const char *text, size_t size,
                        struct job *job)
{
    const bool is_record = listing->state == AT_RECORD;
    json_tokener *parser = listing->parsers[is_record && listing->outer];
    errno = 0;
    size_t used;
    json_object *value = value_parse(parser, text, size, &used);
    /* Before 0.17, json-c has no error for this, and may even go on with a part of a string. */
    if (errno == ENOMEM) {
        json_c.json_object_put(value);
        end_without_memory(listing, job);
        return;
    }
    const enum json_tokener_error error = json_c.json_tokener_get_error(parser);
    advance(listing, text, used);
    listing->value_bytes = used + (listing->is_in_value ? listing->value_bytes : 0);
    listing->is_in_value = error == json_tokener_continue;

    if (listing->value_bytes + (is_record ? 0 : listing->outer_bytes) > LINE_LIMIT) {
        json_c.json_object_put(value);
        fail(listing, job, "a record is longer than 1 MiB");
    } else if (error == json_tokener_success) {
        take_value(listing, value, job);
    } else if (error != json_tokener_continue) {
        fail(listing, job, value_explain(error));
    }
}

static bool holds_records(json_object *key)
{
    return text_equals(value_text(key), "Contents") || text_equals(value_text(key), "items");
}

/* Returns whether the byte is punctuation that can come here. */
static bool take_mark(struct json_listing *listing, char mark, struct job *job)
{
    const enum state state = listing->state;
    if (mark == '{' && state == AT_TOP) {
        listing->outer = json_c.json_object_new_object();
        if (!listing->outer)
            end_without_memory(listing, job);
        listing->is_page = false;
        listing->outer_bytes = 0;
        listing->state = AT_FIRST_KEY;
    } else if (mark == '[' &&
               (state == AT_TOP || (state == AT_MEMBER && holds_records(listing->key)))) {
        listing->is_page = true;
        listing->state = AT_FIRST_RECORD;
    } else if (mark == ']' && (state == AT_FIRST_RECORD || state == AFTER_RECORD)) {
        listing->state = listing->outer ? AFTER_MEMBER : AT_TOP;
    } else if (mark == '}' && (state == AT_FIRST_KEY || state == AFTER_MEMBER)) {
        take_outer(listing, job);
        listing->state = AT_TOP;
    } else if (mark == ',' && (state == AFTER_RECORD || state == AFTER_MEMBER)) {
        listing->state = state == AFTER_RECORD ? AT_RECORD : AT_KEY;
    } else if (mark == ':' && state == AFTER_KEY) {
        listing->state = AT_MEMBER;
    } else {
        return false;
    }
    return true;
}

static bool starts_value(struct json_listing *listing, char first)
{
    if (listing->state == AT_FIRST_RECORD)
        listing->state = AT_RECORD;
    if (listing->state == AT_FIRST_KEY)
        listing->state = AT_KEY;
    return listing->state == AT_MEMBER || (listing->state == AT_RECORD && first == '{') ||
           (listing->state == AT_KEY && first == '"');
}

/* Takes what it can of `text`, which ends in a NUL. */
static void step(struct json_listing *listing, const char *text, size_t size, struct job *job)
{
    /* Listings that were saved on Windows and joined have a byte-order mark before each. */
    const size_t space = strspn(text, listing->state == AT_TOP ? JSON_SPACE UTF8_MARK : JSON_SPACE);
    if (!listing->is_in_value && (space > 0 || take_mark(listing, text[0], job)))
        advance(listing, text, MAX(space, 1));
    else if (listing->is_in_value || starts_value(listing, text[0]))
        feed_parser(listing, text, size, job);
    else
        fail(listing, job, "unexpected character");
}

static void reach_end(struct json_listing *listing, enum line_status status, struct job *job)
{
    if (status == LINE_ERROR && errno == EILSEQ)
        end(listing, job, 0, (struct error){.reason = DECODER_INVALID_TEXT});
    else if (status == LINE_ERROR)
        end(listing, job, 0, (struct error){"read error", errno});
    else if (listing->state != AT_TOP)
        fail(listing, job, "it stops short, so the listing is incomplete; list again, to the end");
    else
        end(listing, job, 0,
            (struct error){.reason = listing->has_object ? NULL : "the listing has no object"});
}

enum pull json_listing_next(struct json_listing *listing, bool may_wait, struct job *job)
{
    while (!job->name) {
        if (listing->has_job || listing->unpassed > 2 * LINE_LIMIT) {
            lines_skip(listing->lines, listing->unpassed);
            listing->unpassed = 0;
        }
        const char *text;
        size_t size;
        const enum line_status status =
            lines_peek_bytes(listing->lines, listing->unpassed, may_wait, &text, &size);
        if (status == LINE_WOULD_WAIT)
            return PULL_WOULD_WAIT;
        if (status == LINE_READY)
            step(listing, text, size, job);
        else
            reach_end(listing, status, job);
    }
    listing->has_job = true;
    return PULL_READY;
}

const char *json_listing_open(struct json_listing **listing, struct lines *lines, const char *name,
                              const struct algorithm *chosen)
{
    if (value_load())
        return value_load();
    *listing = malloc(sizeof **listing);
    if (!*listing)
        return strerror(ENOMEM);
    **listing = (struct json_listing){
        lines, name, chosen, {value_new_parser(1), value_new_parser(2)}, .line = 1};
    return (*listing)->parsers[0] && (*listing)->parsers[1] ? NULL : strerror(ENOMEM);
}

void json_listing_close(struct json_listing *listing)
{
    if (!listing)
        return;
    for (size_t i = 0; i < PARSERS; i++) {
        if (listing->parsers[i])
            json_c.json_tokener_free(listing->parsers[i]);
    }
    json_c.json_object_put(listing->outer);
    json_c.json_object_put(listing->key);
    free(listing);
}
