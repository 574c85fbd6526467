/*
 * The side of a check that is a second list, held in memory. No file is read: each entry of a
 * manifest is compared with what this list holds for its name. Names start from -C's prefix.
 */
#include "base/unicode.h"
#include "digest/agreement.h"
#include "names/respell.h"
#include "source/side.h"

#include <stdlib.h>

#define UNREADABLE_THERE_TEXT "it could not be read when the --against list was made"

/*
 * The most values that one name may have: each algorithm's, as a file and as a link. Only many
 * different counts of parts could exceed that, and each value slows every comparison.
 */
enum { MOST_VALUES = 2 * ALGORITHM_COUNT };

/* There may be millions, so a digest is kept only from its second field to its last byte. */
struct held_value {
    struct held_value *next;
    uint8_t algorithm;
    bool is_link; /* a name can have entries as a link, and as the file that it leads to */
    uint8_t packed[];
};

struct held_file {
    struct key key;
    struct held_file *next; /* in the list */
    struct held_value *values;
    struct stamp stamp; /* whose size may be known even if it is not set */
    struct claim claim;
    uint8_t spelling;
    uint8_t value_count;
    bool is_key : 1;
    bool has_size : 1;
    bool was_unreadable : 1;
    bool is_optional : 1; /* it may be a comment or a folder, so no manifest need list it */
};

/*
 * This list may be misspelt too, and no file can show how. So each name is also filed as it would
 * be if it were respelt in full.
 */
struct alias {
    struct key key;
    struct held_file *file;
};

struct list_side {
    struct side side;
    struct finder finder;
    struct source *source;
    struct names names;
    struct table files;
    struct table aliases;
    struct held_file *first;
    struct held_file *latest; /* that was added, or found */
    size_t unreadable_count;
    char *path; /* of the latest look-up */
    size_t path_capacity;
};

static struct list_side *list_of(struct side *side)
{
    return (struct list_side *)side;
}

static struct list_side *list_of_finder(struct finder *finder)
{
    return (struct list_side *)((char *)finder - offsetof(struct list_side, finder));
}

/* ---- Values */

static size_t packed_size(const struct algorithm *algorithm)
{
    return offsetof(struct digest, bytes) - offsetof(struct digest, parts) + algorithm->size;
}

static void pack(struct list_side *list, struct held_file *file, const struct digest *digest,
                 bool is_link)
{
    const size_t size = packed_size(digest->algorithm);
    struct held_value *held =
        arena_take(&list->names.arena, offsetof(struct held_value, packed) + size);
    held->next = file->values;
    held->is_link = is_link;
    held->algorithm = (uint8_t)digest->algorithm->id;
    memcpy(held->packed, (const char *)digest + offsetof(struct digest, parts), size);
    file->values = held;
    file->value_count++;
}

static struct digest unpack(const struct held_value *held)
{
    struct digest digest = {.algorithm = algorithms[held->algorithm]};
    memcpy((char *)&digest + offsetof(struct digest, parts), held->packed,
           packed_size(digest.algorithm));
    return digest;
}

struct comparison {
    enum agreement agreement;
    bool has_other_kind; /* one is of a link, and the other of a file */
    struct digest expected;
    struct digest actual;
};

static void compare(struct comparison *best, const struct digest *value, bool is_link,
                    const struct held_file *file)
{
    for (const struct held_value *held = file->values; held; held = held->next) {
        struct digest expected = *value;
        struct digest actual = unpack(held);
        const enum agreement agreement =
            held->is_link == is_link ? agreement_of(&expected, &actual) : NOTHING_IN_COMMON;
        best->has_other_kind |= held->is_link != is_link;
        if (agreement > best->agreement)
            *best = (struct comparison){agreement, .expected = expected, .actual = actual};
    }
}

static size_t values_of(const struct listed *entry, const struct digest **values)
{
    *values = entry->values ? entry->values->items : &entry->object.digest;
    return entry->values ? entry->values->count : entry->object.digest.algorithm != NULL;
}

static bool size_of(const struct listed *entry, uint64_t *size)
{
    *size = entry->object.has_size ? entry->object.size : entry->stamp.size;
    return !entry->is_link && (entry->object.has_size || entry->stamp.is_set);
}

/* ---- Names */

/* The path lasts until the next call. */
static const char *path_of(struct list_side *list, const char *name)
{
    const char *prefix = list->source->settings->directory;
    if (!prefix || name[0] == '/')
        return name;
    list->path = array_reserve(list->path, &list->path_capacity,
                               strlen(prefix) + strlen(name) + sizeof "/", 1);
    char *path = list->path;
    stpcpy(path, name_without_bucket(prefix));
    path_tidy(path);
    stpcpy(stpcpy(path + strlen(path), path[0] == '\0' || text_ends_with(path, "/") ? "" : "/"),
           name);
    return path;
}

static void *find_in(struct list_side *list, const struct table *table, const char *path)
{
    return table->count > 0 ? names_find(&list->names, table, names_key(&list->names, path)) : NULL;
}

/* A bucket's key `a//b` matches only that very name. A path `a//b` may also match `a/b`. */
static struct held_file *find_file(struct list_side *list, const char *path, bool is_key)
{
    if (path_is_plain(path))
        return find_in(list, &list->files, path);
    struct held_file *file =
        names_find(&list->names, &list->files, names_literal_key(&list->names, path));
    if (!file)
        file = find_in(list, &list->files, path);
    return file && (!is_key || text_equals(file->key.name, path)) ? file : NULL;
}

struct held_match {
    struct held_file *file; /* or null */
    bool is_respelled;      /* this list spells it another way */
};

static struct held_match find_match(struct list_side *list, const char *name, bool is_key)
{
    const char *path = path_of(list, name);
    /* Two lists are often in the same order, and then this spares a miss in the cache. */
    struct held_file *file = list->latest;
    if (file && !text_equals(file->key.name, path))
        file = file->next;
    if (!file || !text_equals(file->key.name, path))
        file = find_file(list, path, is_key);
    if (file)
        return (struct held_match){list->latest = file, .is_respelled = false};
    if (is_key && !path_is_plain(path))
        return (struct held_match){0};

    char *normal = unicode_normalise(path, UNICODE_NFC);
    const struct alias *alias = find_in(list, &list->aliases, normal);
    file = alias ? alias->file : find_in(list, &list->files, normal);
    free(normal);
    return (struct held_match){file, .is_respelled = true};
}

static char *respell_held(const struct held_file *file)
{
    return respell_fully(&(struct listed){file->key.name, .spelling = (enum spelling)file->spelling,
                                          .is_key = file->is_key});
}

static void add_alias(struct list_side *list, struct held_file *file, const struct listed *entry)
{
    if (respell_choices(entry) == 0 && text_is_ascii(entry->name))
        return;
    char *name = respell_held(file);
    if (!text_equals(name, file->key.name) && !find_in(list, &list->aliases, name)) {
        struct arena *arena = &list->names.arena;
        struct alias *alias = arena_take(arena, sizeof *alias);
        *alias = (struct alias){names_key(&list->names, arena_join(arena, name, "")), file};
        names_add(&list->names, &list->aliases, &alias->key);
    }
    free(name);
}

static struct held_file *hold(struct list_side *list, const struct listed *entry)
{
    struct arena *arena = &list->names.arena;
    const char *name = name_without_bucket(entry->name);
    const struct key key = entry->is_key && !path_is_plain(name)
                               ? names_literal_key(&list->names, name)
                               : names_key(&list->names, name);
    struct held_file *file = names_find(&list->names, &list->files, key);
    if (file)
        return file;
    file = arena_take(arena, sizeof *file);
    *file = (struct held_file){{key.directory, arena_join(arena, key.name, "")},
                               .spelling = (uint8_t)entry->spelling,
                               .is_key = entry->is_key,
                               .is_optional = entry->if_absent == ABSENT_IS_NOTHING};
    names_add(&list->names, &list->files, &file->key);
    *(list->latest ? &list->latest->next : &list->first) = file;
    list->latest = file;
    add_alias(list, file, entry);
    return file;
}

/* ---- The finder */

static bool lacks(struct finder *finder, const char *name, struct error *error)
{
    (void)error;
    return !find_match(list_of_finder(finder), name, false).file;
}

static struct resolution find(struct finder *finder, const char *name, bool is_key)
{
    const struct held_match match = find_match(list_of_finder(finder), name, is_key);
    return (struct resolution){name, .is_respelled = match.is_respelled, .is_absent = !match.file};
}

static bool may_be_file(struct finder *finder, const char *name, const struct object *object,
                        struct file_id manifest)
{
    (void)manifest;
    return !object->has_size && !lacks(finder, name, NULL);
}

static enum claim_result add_claim(struct finder *finder, const char *name, bool is_key,
                                   struct claim claim)
{
    struct held_file *file = find_match(list_of_finder(finder), name, is_key).file;
    return claim_merge(&file->claim, claim) ? CLAIM_GRANTED : CLAIM_TAKEN;
}

static struct claim find_claims(struct finder *finder, const char *name)
{
    const struct held_file *file = find_match(list_of_finder(finder), name, false).file;
    return file ? file->claim : (struct claim){0};
}

/* ---- Entries */

const char *list_side_hold(struct side *side, const struct listed *entry)
{
    struct list_side *list = list_of(side);
    static const char clash[] = "the --against list gives this name two different values";
    if (entry->if_absent == ABSENT_IS_DAMAGE && !entry->was_unreadable)
        return entry->why_unverifiable;
    struct held_file *file = hold(list, entry);
    file->was_unreadable |= entry->was_unreadable;
    list->unreadable_count += entry->was_unreadable;
    uint64_t size;
    const bool has_size = size_of(entry, &size);
    if (has_size && file->has_size && size != file->stamp.size)
        return clash;
    file->stamp = entry->stamp.is_set && !entry->is_link ? entry->stamp : file->stamp;
    file->stamp.size = has_size ? size : file->stamp.size;
    file->has_size |= has_size;

    const struct digest *values;
    for (size_t i = 0; i < values_of(entry, &values); i++) {
        struct comparison known = {.agreement = NOTHING_IN_COMMON};
        compare(&known, &values[i], entry->is_link, file);
        if (known.agreement == DIFFERS || known.agreement == MAY_DIFFER ||
            file->value_count == MOST_VALUES)
            return clash;
        if (known.agreement != AGREES)
            pack(list, file, &values[i], entry->is_link);
    }
    return NULL;
}

static struct comparison compare_entry(const struct settings *settings, const struct listed *entry,
                                       const struct held_file *file)
{
    struct comparison best = {.agreement = NOTHING_IN_COMMON};
    const struct digest *values;
    for (size_t i = 0; i < values_of(entry, &values); i++) {
        if (settings_allow(settings, values[i].algorithm))
            compare(&best, &values[i], entry->is_link, file);
    }
    return best;
}

/* Gives the job the result that the engine would have given it, unless it has been refused. */
static void find_result(struct list_side *list, const struct listed *entry, struct job *job)
{
    const struct held_file *file = find_match(list, job->name, entry->is_key).file;
    struct object *expected = &job->request.hash.expected;
    if (error_is_set(job->request.refusal))
        return;
    if (!file) {
        job_end(job, STATUS_MISSING,
                (struct error){.reason = "the --against list has no such name"});
        return;
    }
    job->result.is_from_list = true;
    job->result.stamp = file->stamp;
    job->result.file_size = file->stamp.size;
    const struct comparison comparison = compare_entry(list->source->settings, entry, file);
    if (file->was_unreadable) {
        job_refuse(job, (struct error){.reason = UNREADABLE_THERE_TEXT});
    } else if (comparison.has_other_kind && comparison.agreement == NOTHING_IN_COMMON) {
        job_end(job, STATUS_CHANGED,
                (struct error){.reason = "it is a symbolic link in only one of the lists"});
    } else if (size_of(entry, &expected->size) && file->has_size &&
               expected->size != file->stamp.size) {
        job_end(job, STATUS_WRONG_SIZE, NO_ERROR);
    } else if (entry->is_size_only && file->has_size) {
        job_end(job, STATUS_RIGHT_SIZE, NO_ERROR);
    } else if (entry->is_size_only) {
        job_refuse(job, (struct error){.reason = "the --against list has no size for it"});
    } else if (comparison.agreement == NOTHING_IN_COMMON) {
        job_refuse(job,
                   (struct error){.reason = "the two lists have no checksum for it of the same "
                                            "algorithm and count of parts"});
    } else {
        expected->digest = comparison.expected;
        job->result.hash = (struct hash_result){comparison.actual, comparison.agreement == AGREES,
                                                .has_guessed_parts = true};
        job_end(job, STATUS_HASHED, NO_ERROR);
    }
}

static void init_job(struct side *side, struct job *job, const struct listed *entry,
                     const char *name)
{
    struct list_side *list = list_of(side);
    job_init_check(job, name, &entry->object, NULL, list->source->settings);
    find_result(list, entry, job);
}

static void add_job(struct side *side, struct job *job, const struct listed *entry)
{
    (void)entry;
    source_add(list_of(side)->source, job);
}

/* A name that could not be read when this list was made fails, even if no manifest has it. */
static void end_manifests(struct side *side)
{
    const struct list_side *list = list_of(side);
    for (const struct held_file *file = list->first; file && list->unreadable_count > 0;
         file = file->next) {
        if (file->was_unreadable && file->claim.list == 0)
            source_add_notice(list->source,
                              (struct verdict){OUTCOME_UNVERIFIABLE, file->key.name,
                                               .cause.reason = UNREADABLE_THERE_TEXT});
    }
}

/* ---- --audit */

/* Returns a new string: what follows `root` in the name; or null, if it is not under that. */
static char *rest_under(const char *root, const char *name)
{
    char *path = xstrdup(name);
    path_tidy(path);
    const char *rest = text_starts_with(path, root) ? path + strlen(root) : NULL;
    if (rest && root[0] != '\0' && !text_equals(root, "/"))
        rest = rest[0] == '/' ? rest + 1 : NULL;
    char *copy = rest ? xstrdup(rest) : NULL;
    free(path);
    return copy;
}

/* A file is under the root if it is so as it is spelt, or as it would be respelt. */
static char *find_under(const char *root, const struct held_file *file)
{
    char *rest = rest_under(root, file->key.name);
    char *respelt = rest ? NULL : respell_held(file);
    rest = rest ? rest : rest_under(root, respelt);
    free(respelt);
    return rest;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void audit(struct side *side, const char *given_root)
{
    struct list_side *list = list_of(side);
    const struct settings *settings = list->source->settings;
    char *root = xstrdup(path_of(list, given_root));
    char **unlisted = NULL;
    size_t count = 0;
    size_t capacity = 0;
    bool has_any = false;
    path_tidy(root);
    for (const struct held_file *file = list->first; file; file = file->next) {
        const bool is_listed = file->claim.list != 0 || file->is_optional || file->was_unreadable;
        char *rest = has_any && is_listed ? NULL : find_under(root, file);
        has_any |= rest != NULL;
        if (rest && !is_listed && !walk_excludes(settings, given_root, rest)) {
            unlisted = array_reserve(unlisted, &capacity, count + 1, sizeof *unlisted);
            unlisted[count++] = path_join(given_root, rest);
        }
        free(rest);
    }
    array_sort(unlisted, count, sizeof *unlisted, compare_names);
    for (size_t i = 0; i < count; i++) {
        source_add_notice(list->source, (struct verdict){OUTCOME_UNLISTED, .name = unlisted[i]});
        free(unlisted[i]);
    }
    free(unlisted);
    free(root);
    if (!has_any)
        source_add_error(list->source, given_root,
                         (struct error){.reason = "the --against list has nothing under it"});
}

/* ---- The whole */

/* A manifest can't be one of this list's files, so there is nothing to note. */
static void begin_manifest(struct side *side, const char *path)
{
    (void)side, (void)path;
}

/* A list has only files and links. */
static bool has_empty_directory(struct side *side, const char *name)
{
    (void)side, (void)name;
    return false;
}

static void close_side(struct side *side)
{
    struct list_side *list = list_of(side);
    table_free(&list->files);
    table_free(&list->aliases);
    names_free(&list->names);
    free(list->path);
    free(list);
}

struct side *list_side_open(struct source *source)
{
    struct list_side *list = xmalloc(sizeof *list);
    *list = (struct list_side){
        {&list->finder, begin_manifest, has_empty_directory, init_job, add_job, end_manifests,
         audit, close_side},
        {lacks, find, may_be_file, add_claim, find_claims, .is_file_system = false},
        source,
        .names.is_only_text = true};
    return &list->side;
}
