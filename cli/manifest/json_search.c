/* One walk over the JSON gives each object its passage, and files that under each of its names. */
#include "manifest/json_search.h"

#include "base/unicode.h"
#include "manifest/json_value.h"

#include <stdio.h>
#include <stdlib.h>

/* This bounds memory, as a parsed value can take a hundred times the room of its text. */
enum { MOST_ITEMS = 1000000 };

/* An object that has a name, or the member whose key it is. */
struct holder_of_name {
    struct holder_of_name *next;
    const struct passage *passage;
};

struct json_name {
    const char *text;
    struct holder_of_name *holders;
    size_t latest; /* the number of the latest object that settled it, counted as they begin */
};

/* An object or an array that the walk is in. */
struct level {
    json_t *value;
    struct value_cursor cursor;
    const char *key; /* that it stands under, or "" */
    size_t number;
    struct passage passage;
    bool has_own_name; /* so it describes a file of its own, and its values are not its parent's */
    bool has_null_sum;
};

/* ---- Names */

static struct json_name *find_name(const struct json_search *search, const char *text)
{
    struct json_name *name;
    for (size_t probes = 0; (name = table_next(&search->names, hash_text(0, text), &probes));) {
        if (text_equals(name->text, text))
            break;
    }
    return name;
}

static struct json_name *name_of(struct json_search *search, const char *path)
{
    const char *base = path_base_name(path);
    char *text =
        unicode_normalise(strrchr(base, '\\') ? strrchr(base, '\\') + 1 : base, UNICODE_NFC);
    struct json_name *name = find_name(search, text);
    if (!name) {
        name = arena_take(&search->passages->arena, sizeof *name);
        *name = (struct json_name){.text = arena_join(&search->passages->arena, text, "")};
        table_add(&search->names, hash_text(0, text), name);
    }
    free(text);
    return name;
}

static const struct passage *keep(struct json_search *search, struct passage passage)
{
    return memcpy(arena_take(&search->passages->arena, sizeof passage), &passage, sizeof passage);
}

static void add_holder(struct json_search *search, struct json_name *name,
                       const struct passage *passage, size_t number)
{
    struct holder_of_name *holder = arena_take(&search->passages->arena, sizeof *holder);
    *holder = (struct holder_of_name){name->holders, passage};
    name->holders = holder;
    name->latest = MAX(name->latest, number);
}

/*
 * Files an object's passage under a string that it holds, unless an object inside it has already
 * done so, as the innermost wins. Objects are numbered as they begin, so those inside have higher
 * numbers.
 */
static void add_string(struct json_search *search, const json_t *value, const struct level *level,
                       const struct passage *passage)
{
    if (!value_text(value) || passage_is_value(span_of(value_text(value))))
        return;
    struct json_name *name = name_of(search, value_text(value));
    /*
     * An inner object with no values, such as one of links, may repeat the name. It doesn't take
     * the name from the object around it, unless it describes a file of its own.
     */
    if (name->latest < level->number && (passage_says_something(passage) || level->has_own_name))
        add_holder(search, name, passage, level->number);
}

/* A string in an array belongs to the object that holds the array. */
static void add_strings(struct json_search *search, const struct level *level)
{
    const struct passage *passage = keep(search, level->passage);
    struct value_cursor cursor = {0};
    for (json_t *member; (member = value_next(level->value, &cursor));) {
        add_string(search, member, level, passage);
        for (size_t i = 0; i < value_count(member); i++)
            add_string(search, value_item(member, i), level, passage);
    }
}

/* ---- The walk */

static bool is_key_of_a_name(const char *key)
{
    static const char *const endings[] = {"name", "file", "path", "url", "key"};
    struct span rest = span_of(key);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (span_drop_suffix(&rest, endings[i]))
            return true;
    }
    return false;
}

/*
 * Adds a member's values to the object that holds it. Its key may be a file's name, so they are
 * filed under that too.
 */
static void take_member(struct json_search *search, struct level *level, const char *key,
                        const struct passage *passage, bool is_of_another_file)
{
    if (!passage_says_something(passage))
        return;
    if (!is_of_another_file)
        passage_merge(search->passages, &level->passage, passage);
    if (key[0] != '\0' && !passage_is_label(span_of(key))) {
        search->has_other_words = true;
        add_holder(search, name_of(search, key), keep(search, *passage), level->number);
    }
}

static void take_scalar(struct json_search *search, struct level *level, const json_t *value)
{
    const char *key = level->cursor.key ? level->cursor.key : "";
    const struct span label = span_of(key[0] != '\0' ? key : level->key);
    const char *text = value_text(value);
    struct passage passage = {0};
    if (text && passage_is_value(span_of(text))) {
        passage_add(search->passages, &passage, label, span_of(text));
        take_member(search, level, key, &passage, false);
    } else if (text && passage_add_integrity(search->passages, &passage, span_of(text))) {
        take_member(search, level, key, &passage, false);
    } else if (text) {
        level->has_own_name |= is_key_of_a_name(key);
        search->has_other_words |= !passage_is_label(span_of(text));
    }
    level->has_null_sum |= value_is(value, VALUE_NULL) && passage_is_label(label);
}

/*
 * Ends an object or an array. `parent` is null at the top. An array's strings are left to the
 * object that holds it, if there is one.
 */
static void leave(struct json_search *search, struct level *level, struct level *parent)
{
    /*
     * A file whose sum is null must fail. Otherwise the sum of a file of that name in another
     * release could be used for it.
     */
    if (level->has_null_sum && level->passage.digits == 0 && level->has_own_name)
        level->passage.failure = "the --expect-from file lists it with no checksum";
    if (value_is(level->value, VALUE_OBJECT) || !parent || !parent->cursor.key)
        add_strings(search, level);
    /* PyPI gives the sum of a package's metadata beside that of the package. */
    if (parent)
        take_member(search, parent, level->key, &level->passage,
                    level->has_own_name || text_ends_with(level->key, "-metadata"));
}

static void walk(struct json_search *search, json_t *top)
{
    struct level levels[VALUE_MOST_NESTING + 1] = {
        {top, .key = "", .number = ++search->objects_begun}};
    for (size_t depth = 1; depth > 0;) {
        struct level *level = &levels[depth - 1];
        json_t *member = value_next(level->value, &level->cursor);
        if (!member)
            leave(search, level, --depth > 0 ? level - 1 : NULL);
        else if (value_is(member, VALUE_OBJECT) || value_is(member, VALUE_ARRAY))
            levels[depth++] =
                (struct level){member, .key = level->cursor.key ? level->cursor.key : "",
                               .number = ++search->objects_begun};
        else
            take_scalar(search, level, member);
    }
}

/* ---- The text */

static const char *fail(struct json_search *search, const char *cause)
{
    (void)snprintf(search->failure, sizeof search->failure, "bad JSON: %s", cause);
    return search->failure;
}

const char *json_search_load(struct json_search *search, const char *text)
{
    const char *const end = text + strlen(text);
    if (value_load())
        return value_load();
    if (span_count(span_between(text, end), "{[,") > MOST_ITEMS)
        return "the JSON has over a million items, the most that --expect-from reads";
    while (*(text += strspn(text, JSON_SPACE UTF8_MARK ","))) {
        struct extent_scan scan = {0};
        struct parsed parsed;
        value_measure(&scan, text, (size_t)(end - text));
        if (!scan.is_whole)
            return fail(search, scan.failure ? scan.failure : "it stops short; fetch it again");
        value_parse(text, scan.length, &parsed);
        if (!parsed.value)
            return fail(search, parsed.failure);
        walk(search, parsed.value);
        value_free(parsed.value);
        text += scan.length;
    }
    return NULL;
}

void json_search_find(const struct json_search *search, const char *name, struct mentions *mentions)
{
    char *normal = unicode_normalise(name, UNICODE_NFC);
    const struct json_name *found = find_name(search, normal);
    free(normal);
    for (const struct holder_of_name *each = found ? found->holders : NULL; each; each = each->next)
        mentions_add(mentions, (struct mention){.passage = each->passage});
}
