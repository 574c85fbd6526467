/*
 * What a text says of an input. The first of these that has the input's name decides, even if it
 * has nothing of use:
 *
 *     1. The entries of a list or a listing, each of which speaks only for the name that it gives.
 *     2. The objects of other JSON (json_search.h), or else the other lines (search.h).
 *
 * If neither has it, a text that is about only one file may still be this one's sidecar.
 */
#include "source/publication.h"

#include "manifest/expectation.h"
#include "manifest/json_search.h"
#include "manifest/layout.h"
#include "manifest/search.h"
#include "manifest/sightings.h"
#include "names/disk.h"
#include "names/resolve.h"
#include "source/demands.h"

#include <stdlib.h>

#define MOST_BYTES (16 * MIB)

/* How an entry's name may stand for an input's. Only the entries of the best kind count. */
enum closeness { AS_LISTED, AS_RESPELT, AS_BASE_NAME, AS_RESPELT_BASE_NAME };

struct named_demands {
    struct key key;
    enum closeness closeness;
    struct demands demands;
};

/* The entries by name. There is one index for files, and one for links. */
struct index {
    struct table by_path;
    struct table by_base_name;
};

struct publication {
    const struct settings *settings;
    struct verdict refusal;
    char *text;
    enum { TEXT_LINES, TEXT_JSON, TEXT_LISTING } kind;
    struct arena arena;

    struct reader reader;
    struct disk disk;
    struct resolver resolver;
    struct names paths;
    struct names base_names; /* as only text */
    struct index files;
    struct index links;
    struct demands of_all; /* the entries, whatever their names */
    const char *first_name;
    bool has_several_names;
    bool is_incomplete; /* it is a list that was cut, or a listing that fails */

    struct passages passages;
    struct search search;
    struct json_search json;
    struct table searched;    /* what the passages say of each name that was looked for */
    struct expectation whole; /* if all of it is something else that --expect takes */
    struct sightings sightings;
};

/* ---- Entries */

/* Returns the demands on a name, to add to. It is null if a closer kind of entry has that name. */
static struct demands *demands_at(struct publication *publication, struct names *names,
                                  struct table *table, const char *name, enum closeness closeness)
{
    struct named_demands *named = names_find(names, table, names_key(names, name));
    if (!named) {
        named = arena_take(&publication->arena, sizeof *named);
        *named = (struct named_demands){names_key(names, arena_join(&publication->arena, name, "")),
                                        .closeness = closeness};
        names_add(names, table, &named->key);
    } else if (closeness < named->closeness) {
        *named = (struct named_demands){named->key, .closeness = closeness};
    }
    return closeness == named->closeness ? &named->demands : NULL;
}

static void file_under(struct publication *publication, const struct listed *entry, char *name,
                       bool is_respelt)
{
    struct index *index = entry->is_link ? &publication->links : &publication->files;
    const bool is_other_key = entry->is_key && !path_is_plain(name);
    path_tidy(name);
    const enum closeness whole = is_respelt || is_other_key ? AS_RESPELT : AS_LISTED;
    const enum closeness base = whole == AS_RESPELT ? AS_RESPELT_BASE_NAME : AS_BASE_NAME;
    enum { PLACES = 2 };
    struct demands *const places[PLACES] = {
        demands_at(publication, &publication->paths, &index->by_path, name, whole),
        demands_at(publication, &publication->base_names, &index->by_base_name,
                   path_base_name(name), strchr(name, '/') ? base : whole)};
    for (size_t i = 0; i < PLACES; i++) {
        if (places[i])
            demands_add_entry(places[i], &publication->arena, entry, publication->settings);
    }
}

/* An entry is filed under its name as listed, and under any respelling, which counts for less. */
static void file_entry(struct publication *publication, const struct listed *entry)
{
    char *name = xstrdup(name_without_bucket(entry->name));
    char *respelt = resolver_respell(&publication->resolver, entry);
    file_under(publication, entry, name, false);
    if (respelt)
        file_under(publication, entry, respelt, true);
    free(respelt);
    free(name);
}

/*
 * Whether an entry only looks like one. In a text that has longer values, such as SHA-256s, a line
 * with 8 decimal digits gives a size or a date, and not a CRC.
 */
static bool is_stray_number(const struct publication *publication, const struct listed *entry)
{
    const struct digest *value = &entry->object.digest;
    return publication->sightings.algorithms != 0 && !publication->reader.is_bucket &&
           entry->style != LINE_TAGGED &&
           (publication->reader.format == FORMAT_NAME_FIRST ||
            (value->algorithm && value->algorithm->size == sizeof(uint32_t) &&
             text_is_made_of(digest_format(value, ENCODING_HEX).text, TEXT_DIGITS)));
}

static bool take_entry(void *context, const struct listed *entry)
{
    struct publication *publication = context;
    if (is_stray_number(publication, entry))
        return true;
    file_entry(publication, entry);
    demands_add_entry(&publication->of_all, &publication->arena, entry, publication->settings);
    if (!publication->first_name)
        publication->first_name = arena_join(&publication->arena, entry->name, "");
    publication->has_several_names |= !text_equals(entry->name, publication->first_name);
    return true;
}

static bool take_notice(void *context, struct verdict notice)
{
    struct publication *publication = context;
    publication->is_incomplete |= verdict_fails(notice) && publication->reader.is_bucket;
    return true;
}

/*
 * The reader asks for a file to tell a damaged entry from prose. Here the answer is always no,
 * because what a publisher's text says must not depend on which files lie beside it.
 */
static bool has_no_file(void *context, const struct listed *entry)
{
    (void)context, (void)entry;
    return false;
}

/* ---- Loading */

/* The file may be a pipe, so it is kept whole before it is read as a list. */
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
    publication->text = xstrdup(text.original);
    publication->passages.clues = publication->reader.clues;
    sightings_load(&publication->sightings, publication->text,
                   layout_signed_part(publication->text), publication->reader.clues);
    return true;
}

/* Looks past the first bracket, since a title or a Markdown link may start with one too. */
static bool starts_as_json(const char *text)
{
    text += strspn(text, JSON_SPACE UTF8_MARK);
    if (text[0] == '\0' || !json_may_start(text[0]))
        return false;
    const char next = text[1 + strspn(text + 1, JSON_SPACE)];
    return next == '\0' || strchr("\"{[]}", next);
}

static void forget_entries(struct publication *publication)
{
    table_free(&publication->files.by_path);
    table_free(&publication->files.by_base_name);
    publication->first_name = NULL;
    publication->has_several_names = publication->is_incomplete = false;
}

static void load_lines(struct publication *publication, struct verdict end)
{
    const struct span part = layout_signed_part(publication->text);
    char *text = require_memory(strndup(part.text, part.length));
    search_load(&publication->search, text);
    free(text);
    /* A value with no line end is complete. If a blank or `*` follows, its name was cut off. */
    const struct reader *reader = &publication->reader;
    const bool lacks_name = reader->is_cut && (text_ends_with(publication->text, " ") ||
                                               text_ends_with(publication->text, "*"));
    publication->is_incomplete = verdict_fails(end) && (reader->entry_count > 0 || lacks_name);
}

/* The reader has had the text, as far as that is a list. Returns why it can't be used, or null. */
static const char *load_the_rest(struct publication *publication, struct verdict end)
{
    const struct reader *reader = &publication->reader;
    const bool is_json = starts_as_json(publication->text);
    if (reader->has_known_record || (reader->is_bucket && reader->format != FORMAT_JSON)) {
        publication->kind = TEXT_LISTING;
        return end.cause.reason;
    }
    if (!is_json) {
        load_lines(publication, end);
        return NULL;
    }
    publication->kind = TEXT_JSON;
    forget_entries(publication);
    return json_search_load(&publication->json, publication->text);
}

/*
 * Tries the whole text as an argument of --expect. That reads what the searches don't look for: a
 * CRC, base64, an ETag of parts, and a record with no name.
 */
static void load_whole(struct publication *publication)
{
    const struct reader *reader = &publication->reader;
    const bool may_be_whole = publication->kind == TEXT_JSON
                                  ? reader->has_nameless_record
                                  : publication->kind == TEXT_LINES && reader->entry_count == 0;
    if (may_be_whole && strlen(publication->text) <= LINE_LIMIT &&
        expectation_parse(&publication->whole, publication->text, reader->clues))
        expectation_free(&publication->whole);
}

struct verdict publication_load(struct publication **loaded, const struct settings *settings,
                                struct waiter waiter)
{
    struct publication *publication = *loaded = xmalloc(sizeof *publication);
    *publication =
        (struct publication){settings,
                             NO_VERDICT,
                             .disk = disk_at(settings->directory_fd, settings->directory),
                             .resolver = resolver_for(&publication->disk.finder, false),
                             .paths = {settings->directory_fd, .base_path = settings->directory},
                             .base_names.is_only_text = true,
                             .search.passages = &publication->passages,
                             .json.passages = &publication->passages};
    publication->resolver.drops_buckets = true;
    const struct list_taker taker = {publication,          take_entry,
                                     take_notice,          .has_file = has_no_file,
                                     .preview = take_text, .waiter = waiter};
    const struct verdict end =
        reader_read(&publication->reader, settings->expect_from, settings, &taker);
    if (verdict_fails(publication->refusal))
        return publication->refusal;
    if (end.outcome == OUTCOME_ERROR || end.cause.number != 0 || publication->reader.is_refused)
        return (struct verdict){OUTCOME_ERROR, end.name, .cause = end.cause};
    const char *failure = load_the_rest(publication, end);
    load_whole(publication);
    return failure ? verdict_of_error(end.name, failure, 0) : NO_VERDICT;
}

/* ---- What has the input's name */

static struct named_demands *find_in(struct names *names, const struct table *table,
                                     const char *name)
{
    return table->count > 0 ? names_find(names, table, names_key(names, name)) : NULL;
}

/* Returns null if no passage gives the name a value. Many inputs may share it, so that is kept. */
static const struct demands *search_passages(struct publication *publication, const char *name)
{
    const struct named_demands *named =
        find_in(&publication->base_names, &publication->searched, name);
    if (named)
        return &named->demands;
    struct mentions mentions = {0};
    if (publication->kind == TEXT_JSON)
        json_search_find(&publication->json, name, &mentions);
    else
        search_find(&publication->search, name, &mentions);
    struct demands *demands = NULL;
    if (mentions.count > 0) {
        demands = demands_at(publication, &publication->base_names, &publication->searched, name,
                             AS_LISTED);
        demands_add_mentions(demands, &publication->arena, &mentions);
    }
    free(mentions.items);
    return demands;
}

/*
 * Finds the entries for a path, or else for its base name. In a list that was cut, a match of only
 * the base name does not count, since the lost part may have had the exact path.
 */
static struct named_demands *find_entries(struct publication *publication, const char *name,
                                          bool is_link)
{
    const struct index *index = is_link ? &publication->links : &publication->files;
    struct named_demands *named = find_in(&publication->paths, &index->by_path, name);
    if (named)
        return named;
    named = find_in(&publication->base_names, &index->by_base_name, path_base_name(name));
    return named && (named->closeness == AS_LISTED || !publication->is_incomplete) ? named : NULL;
}

/* Returns null if nothing gives the name a value. */
static const struct demands *find_demands(struct publication *publication, const char *name,
                                          bool is_link)
{
    struct named_demands *entries = find_entries(publication, name, is_link);
    const struct demands *found = NULL;
    if (!is_link && !publication->is_incomplete) {
        found = search_passages(publication, name);
        found = found ? found : search_passages(publication, path_base_name(name));
    }
    /* The entry may be an old version's, and the new value in a table, so both must match. */
    if (entries && found)
        demands_add_rivals(&entries->demands, &publication->arena, found);
    return entries ? &entries->demands : found;
}

/* ---- A text about one file */

/* Whether the text's own name is that one, with a suffix. */
static bool is_named_for(const struct publication *publication, const char *name)
{
    const char *own = path_base_name(publication->settings->expect_from);
    name = path_base_name(name);
    return name[0] != '\0' && text_starts_with(own, name) && own[strlen(name)] == '.';
}

/* Whether something shows that the text's one file is this input. `is_bare` if it names none. */
static bool is_sidecar_of(const struct publication *publication, const char *name, bool is_bare)
{
    return is_bare || text_equals(name, "-") || is_named_for(publication, name) ||
           (publication->first_name && is_named_for(publication, publication->first_name));
}

static bool is_only_labels_and_values(const struct publication *publication)
{
    if (publication->kind == TEXT_JSON)
        return !publication->json.has_other_words || publication->reader.has_nameless_record;
    if (!expectation_is_set(&publication->whole))
        return !publication->search.has_other_words;
    return expectation_is_bare(publication->text, publication->reader.clues);
}

/* Fills the job, if the text is about one file and that is this input. Returns whether it did. */
static bool init_from_sidecar(struct publication *publication, struct job *job, const char *path,
                              const char *name)
{
    const struct settings *settings = publication->settings;
    const char *listed = publication->first_name;
    const struct passage *all = &publication->passages.all;
    const bool has_one_value = all->values && !all->values->next && !all->failure;
    if (publication->is_incomplete || publication->has_several_names || job->request.is_link)
        return false;
    if (listed && !demands_failure(&publication->of_all)) {
        const bool is_of_pipe = text_equals(listed, "-") || text_equals(listed, "stdin");
        if (publication->passages.count > 0 || !is_sidecar_of(publication, name, is_of_pipe))
            return false;
        demands_init_job(&publication->of_all, job, path, settings);
        return true;
    }
    const bool is_bare = is_only_labels_and_values(publication);
    const bool is_its_own = search_is_nearest(&publication->search, path_base_name(name));
    if (listed || !(is_its_own || is_sidecar_of(publication, name, is_bare)))
        return false;
    if (expectation_is_set(&publication->whole) && (is_bare || publication->passages.count == 0)) {
        job_init_expected(job, path, &publication->whole, settings);
        return true;
    }
    if (has_one_value && !all->why_none)
        job_init_check(job, path, &(struct object){.digest = all->values->digest}, NULL, settings);
    return has_one_value && !all->why_none;
}

/* ---- One input */

static const char *why_nothing(const struct publication *publication)
{
    if (publication->is_incomplete)
        return "the --expect-from file is cut short or incomplete, and has no entry of this name";
    if (publication->sightings.algorithms != 0 || publication->first_name)
        return "the --expect-from file has checksums, but gives none for this name";
    return "the --expect-from file has no checksum that can be read, such as 32 or more hex digits "
           "in a row";
}

/* It is still summed, so that the message can say where its sum stands, if it does. */
static void init_unverifiable(const struct publication *publication, struct job *job,
                              const char *path, const char *why)
{
    const struct settings *settings = publication->settings;
    struct algorithm_list list = {0};
    algorithm_set rest = algorithms_usable(publication->sightings.algorithms);
    for (const struct algorithm *each; (each = algorithm_take(&rest));) {
        if (settings_allow(settings, each) && !settings_tee_to_stdout(settings))
            list.items[list.count++] = each;
    }
    job_init_sums(job, path, list.count > 0 ? &list : &settings->algorithms, 0);
    *(list.count > 0 ? &job->request.why_only_summed : &job->request.refusal.reason) = why;
}

void publication_init_job(struct publication *publication, struct job *job, const char *path,
                          const char *name)
{
    char *tidy = xstrdup(name);
    path_tidy(tidy);
    const struct demands *demands =
        text_equals(name, "-") ? NULL : find_demands(publication, tidy, job->request.is_link);
    job->request.sightings = &publication->sightings;
    if (demands && !demands_failure(demands))
        demands_init_job(demands, job, path, publication->settings);
    else if (demands)
        init_unverifiable(publication, job, path, demands_failure(demands));
    else if (!init_from_sidecar(publication, job, path, tidy))
        init_unverifiable(publication, job, path, why_nothing(publication));
    free(tidy);
}

void publication_free(struct publication *publication)
{
    if (!publication)
        return;
    forget_entries(publication);
    table_free(&publication->searched);
    table_free(&publication->links.by_path);
    table_free(&publication->links.by_base_name);
    names_free(&publication->paths);
    names_free(&publication->base_names);
    resolver_free(&publication->resolver);
    disk_free(&publication->disk);
    search_free(&publication->search);
    json_search_free(&publication->json);
    sightings_free(&publication->sightings);
    expectation_free(&publication->whole);
    arena_free(&publication->passages.arena);
    arena_free(&publication->arena);
    free(publication->text);
    free(publication);
}
