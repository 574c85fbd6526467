/*
 * The first of these that applies to an input decides:
 *
 *     1. The file is a list, and has entries with the input's name, or else its base name.
 *     2. Some lines hold both its base name and a value (manifest/search.h).
 *     3. The file has only one value of its greatest length, or is nothing but a value.
 */
#include "source/publication.h"

#include "base/unicode.h"
#include "manifest/expectation.h"
#include "source/respell.h"

#include <stdlib.h>

#define MOST_BYTES (16 * MIB)
enum { MOST_VALUES = ALGORITHM_COUNT + 1 };

/* One value of an entry. */
struct published {
    struct published *next;
    struct object object;
    const char *why_unverifiable;
    bool is_damaged;
    bool is_link;
};

struct published_name {
    const char *name;
    struct published *values;
};

/* ---- Loading */

/* Returns a new name, in the one spelling that is compared. */
static char *plain_name(const struct listed *entry)
{
    char *respelt = respell(entry->name, respell_choices(entry));
    char *name = unicode_normalise(respelt, UNICODE_NFC);
    free(respelt);
    path_tidy(name);
    return name;
}

static struct published_name *find(const struct table *table, const char *name)
{
    struct published_name *each;
    for (size_t probes = 0; (each = table_next(table, hash_text(0, name), &probes));) {
        if (text_equals(each->name, name))
            break;
    }
    return each;
}

static void add(struct arena *arena, struct table *table, const char *name, struct published value)
{
    struct published_name *record = find(table, name);
    if (!record) {
        record = arena_take(arena, sizeof *record);
        *record = (struct published_name){.name = name};
        table_add(table, hash_text(0, name), record);
    }
    value.next = record->values;
    record->values = memcpy(arena_take(arena, sizeof value), &value, sizeof value);
}

static bool take_entry(void *context, const struct listed *entry)
{
    struct publication *publication = context;
    struct arena *arena = &publication->arena;
    char *plain = plain_name(entry);
    const char *name = arena_join(arena, plain, "");
    free(plain);
    struct published value = {.object = entry->object,
                              entry->why_unverifiable,
                              entry->if_absent == ABSENT_IS_DAMAGE && !entry->is_of_unknown_kind,
                              entry->is_link};
    const size_t ends_size = entry->object.part_count * sizeof *entry->object.part_ends;
    if (entry->object.part_ends)
        value.object.part_ends =
            memcpy(arena_take(arena, ends_size), entry->object.part_ends, ends_size);
    for (size_t i = 0; i < (entry->needs_all_values ? entry->values->count : 1); i++) {
        value.object.digest =
            entry->needs_all_values ? entry->values->items[i] : entry->object.digest;
        add(arena, &publication->by_name, name, value);
        if (path_base_name(name) != name)
            add(arena, &publication->by_base_name, path_base_name(name), value);
    }
    if (!publication->first_name)
        publication->first_name = name;
    publication->has_several_names |= !text_equals(name, publication->first_name);
    return true;
}

static bool take_notice(void *context, struct verdict notice)
{
    struct publication *publication = context;
    publication->is_list &= !verdict_fails(notice);
    return true;
}

/* A line that may be a title is one, as there are no files to ask. */
static bool has_no_file(void *context, const struct listed *entry)
{
    (void)context, (void)entry;
    return false;
}

/* The file may be a pipe, so it is read whole, and searched before it is read as a list. */
static bool take_text(void *context, struct lines *lines)
{
    struct publication *publication = context;
    const char *name = publication->reader.name;
    struct line text = {0};
    enum line_status status = LINE_READY;
    while (status == LINE_READY && text.length <= MOST_BYTES)
        status = lines_peek_bytes(lines, text.length, &text);
    if (status == LINE_FAILED)
        publication->refusal = (struct verdict){OUTCOME_ERROR, name, .cause = text.error};
    else if (strlen(text.original) < text.length)
        publication->refusal =
            verdict_of_error(name, "it holds a NUL byte, so it is no text with checksums in it", 0);
    else if (text.length > MOST_BYTES)
        publication->refusal =
            verdict_of_error(name, "it is over 16 MiB, the most that --expect-from reads", 0);
    if (verdict_fails(publication->refusal))
        return false;
    search_load(&publication->search, text.original);
    struct clues clues = publication->reader.clues;
    if (text.length > LINE_LIMIT || expectation_parse(&publication->whole, text.original, clues))
        expectation_free(&publication->whole);
    return true;
}

struct verdict publication_load(struct publication *publication, const struct settings *settings,
                                struct waiter waiter)
{
    *publication = (struct publication){settings, NO_VERDICT, .is_list = true};
    const struct list_taker taker = {publication,          take_entry,
                                     take_notice,          .has_file = has_no_file,
                                     .preview = take_text, .waiter = waiter};
    const struct verdict end =
        reader_read(&publication->reader, settings->expect_from, settings, &taker);
    publication->is_list &= !verdict_fails(end);
    if (verdict_fails(publication->refusal))
        return publication->refusal;
    /* Other text is still worth a search. */
    if (end.outcome == OUTCOME_ERROR || end.cause.number != 0 || publication->reader.is_refused)
        return (struct verdict){OUTCOME_ERROR, end.name, .cause = end.cause};
    return NO_VERDICT;
}

/* ---- One input */

struct demands {
    struct hash_request hashes[MOST_VALUES];
    size_t count;
    const char *failure;
};

static void add_demand(struct demands *demands, struct hash_request request)
{
    for (size_t i = 0; i < demands->count && !request.is_alternative; i++) {
        if (digest_equals(&demands->hashes[i].expected.digest, &request.expected.digest))
            return;
    }
    if (demands->count == MOST_VALUES)
        demands->failure = TOO_MANY_VALUES_TEXT;
    else
        demands->hashes[demands->count++] = request;
}

static const struct published *find_entries(const struct publication *publication, const char *name)
{
    char *plain = plain_name(&(struct listed){.name = name});
    const struct published_name *record = find(&publication->by_name, plain);
    if (!record)
        record = find(&publication->by_name, path_base_name(plain));
    if (!record)
        record = find(&publication->by_base_name, path_base_name(plain));
    free(plain);
    return record && publication->is_list ? record->values : NULL;
}

/* Every entry that can be computed counts, and so does any size. */
static void demand_entries(const struct settings *settings, const struct published *entries,
                           bool is_link, struct demands *demands)
{
    const char *why_none = "it is listed with no checksum that can be used";
    const struct object *sized = NULL;
    for (const struct published *each = entries; each && !demands->failure; each = each->next) {
        const struct algorithm *algorithm = each->object.digest.algorithm;
        const char *why = algorithm && !each->why_unverifiable ? algorithm_load(algorithm)
                                                               : each->why_unverifiable;
        if (each->is_link != is_link)
            continue;
        if (each->is_damaged)
            demands->failure = why;
        else if (each->object.has_size && sized && sized->size != each->object.size)
            demands->failure = "it is listed with two sizes";
        else if (algorithm && !why && settings_allow(settings, algorithm))
            add_demand(demands, request_to_verify(&each->object, settings));
        why_none = why ? why : why_none;
        sized = each->object.has_size ? &each->object : sized;
    }
    if (demands->count == 0 && !demands->failure)
        demands->failure = why_none;
    demands->hashes[0].expected.has_size = sized != NULL;
    demands->hashes[0].expected.size = sized ? sized->size : 0;
}

static void demand_finding(const struct settings *settings, const struct finding *finding,
                           struct demands *demands)
{
    demands->count = finding->values.count;
    demands->failure = finding->failure;
    for (size_t i = 0; i < demands->count; i++) {
        demands->hashes[i] =
            request_to_verify(&(struct object){.digest = finding->values.items[i]}, settings);
        demands->hashes[i].is_alternative = finding->is_alternative[i];
    }
    if (demands->count == 0 && !demands->failure)
        demands->failure = "its checksum is of another algorithm than --algorithm names";
}

static const char *why_nothing(const struct publication *publication)
{
    if (publication->search.count > 0 || publication->first_name)
        return "the --expect-from file has checksums, but none on a line with this name";
    return "the --expect-from file has no checksum that can be read, such as 32 or more hex digits "
           "in a row";
}

void publication_init_job(const struct publication *publication, struct job *job, const char *path,
                          const char *name)
{
    const struct settings *settings = publication->settings;
    const struct clues clues = publication->reader.clues;
    const struct published *entries = find_entries(publication, name);
    const char *base_name = text_equals(name, "-") ? "" : path_base_name(name);
    /* In a list of several files, a value that stands out by its length is still another's. */
    const bool may_be_sidecar = !(publication->is_list && publication->has_several_names);
    struct demands demands = {0};
    struct finding finding;
    const bool is_named =
        entries || search_beside(&publication->search, base_name, clues, &finding);
    if (!is_named && may_be_sidecar && expectation_is_set(&publication->whole)) {
        job_init_expected(job, path, &publication->whole, settings);
        return;
    }
    if (entries)
        demand_entries(settings, entries, job->request.is_link, &demands);
    else if (is_named || (may_be_sidecar && search_alone(&publication->search, clues, &finding)))
        demand_finding(settings, &finding, &demands);
    else
        demands.failure = why_nothing(publication);
    job_init_file(job, path, demands.hashes, MAX(demands.count, 1));
    job->request.refusal.reason = demands.failure;
}

void publication_free(struct publication *publication)
{
    table_free(&publication->by_name);
    table_free(&publication->by_base_name);
    arena_free(&publication->arena);
    search_free(&publication->search);
    expectation_free(&publication->whole);
}
