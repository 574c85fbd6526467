/* The tree of directories, and tables of keys. */
#include "names/names.h"

#include "base/macros.h"
#include "base/path.h"
#include "base/stamp.h"
#include "base/text.h"
#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

/* A key, with its last component at hand. */
struct query {
    struct key key;
    const char *base;
};

static struct query query_of(struct key key)
{
    return (struct query){key, path_base_name(key.name)};
}

/* ---- Letter case, and Unicode's normal forms */

/* How much of a name is ignored when it is compared. Each ignores less than the one before. */
enum fold { FOLD_ALL_CASE, FOLD_ASCII_CASE, FOLD_FORM, FOLD_NOTHING };

static char fold_letter(char letter, enum fold fold)
{
    return (char)(fold <= FOLD_ASCII_CASE && letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a'
                                                                            : letter);
}

static char *folded(const char *name, enum fold fold)
{
    char *text =
        fold == FOLD_NOTHING
            ? xstrdup(name)
            : unicode_normalise(name, fold == FOLD_ALL_CASE ? UNICODE_CASELESS : UNICODE_NFC);
    for (char *next = text; *next; next++)
        *next = fold_letter(*next, fold);
    return text;
}

static bool are_alike(const char *a, const char *b, enum fold fold)
{
    char *first = folded(a, fold);
    char *second = folded(b, fold);
    const bool is_same = text_equals(first, second);
    free(first);
    free(second);
    return is_same;
}

static enum difference difference_of(const char *a, const char *b)
{
    if (are_alike(a, b, FOLD_FORM))
        return IN_FORM;
    return are_alike(a, b, FOLD_ASCII_CASE) ? IN_ASCII_CASE : IN_OTHER_CASE;
}

struct pair {
    const char *names[2];
    size_t listed;
};

static bool count_pair(void *context, const char *name)
{
    struct pair *pair = context;
    pair->listed += text_equals(name, pair->names[0]) || text_equals(name, pair->names[1]);
    return true;
}

/* Whether the query's directory lists both names. If it can't be read, it may. */
static bool may_list_both(int base, struct query query, const char *other_name)
{
    struct pair pair = {.names = {query.base, other_name}};
    char *directory = path_beside(query.key.name, ".");
    const bool is_read = path_each_entry(base, directory, count_pair, &pair);
    free(directory);
    return !is_read || pair.listed == 2;
}

/*
 * Whether the file system takes two spellings of a name for one file. Inode numbers can't tell, as
 * FUSE gives each spelling its own. So both must have the same size and time, and the directory
 * must not list both. That listing is costly, so its answer is kept in `regards`.
 */
static bool is_same_file(const struct names *names, struct query query, const char *other_name)
{
    struct directory *directory = query.key.directory;
    enum regard *regard = &directory->regards[difference_of(query.base, other_name)];
    if (*regard == REGARD_MATTERS || directory->is_absent)
        return false;
    struct stat first;
    struct stat second;
    char *other = path_beside(query.key.name, other_name);
    const bool seem_same = path_stat(names->base, query.key.name, &first, AT_SYMLINK_NOFOLLOW) &&
                           path_stat(names->base, other, &second, AT_SYMLINK_NOFOLLOW) &&
                           stamp_equals(stamp_of(&first), stamp_of(&second));
    free(other);
    if (seem_same && *regard == REGARD_UNKNOWN)
        *regard = may_list_both(names->base, query, other_name) ? REGARD_MATTERS : REGARD_IGNORED;
    return seem_same && *regard == REGARD_IGNORED;
}

/*
 * ---- Tables
 *
 * A record is filed under its name as folded by the first fold that sets it apart from those before
 * it. So a search meets at most one record for each fold, however many names differ only in case.
 */

static uint64_t hash_of(struct query query, enum fold fold)
{
    char *unicode =
        fold == FOLD_NOTHING || text_is_ascii(query.base) ? NULL : folded(query.base, fold);
    uint64_t hash = hash_mix((uintptr_t)query.key.directory + fold);
    for (const char *next = unicode ? unicode : query.base; *next; next++)
        hash = hash_mix(hash ^ (uint8_t)fold_letter(*next, fold));
    free(unicode);
    return hash;
}

static struct key *find_alike(const struct table *table, struct query query, enum fold fold,
                              uint64_t hash)
{
    struct key *other;
    for (size_t probes = 0; (other = table_next(table, hash, &probes));) {
        const char *base = path_base_name(other->name);
        if (other->directory == query.key.directory &&
            (text_equals(base, query.base) || are_alike(base, query.base, fold)))
            break;
    }
    return other;
}

static enum fold first_fold(const struct names *names)
{
    return names->is_only_text ? FOLD_NOTHING : FOLD_ALL_CASE;
}

static void *find(const struct names *names, const struct table *table, struct query query)
{
    for (enum fold fold = first_fold(names); table->count > 0 && fold <= FOLD_NOTHING; fold++) {
        struct key *other = find_alike(table, query, fold, hash_of(query, fold));
        if (!other || text_equals(path_base_name(other->name), query.base) ||
            is_same_file(names, query, path_base_name(other->name)))
            return other;
    }
    return NULL;
}

void *names_find(const struct names *names, const struct table *table, struct key key)
{
    return find(names, table, query_of(key));
}

void names_add(const struct names *names, struct table *table, struct key *record)
{
    const struct query query = query_of(*record);
    enum fold fold = first_fold(names);
    uint64_t hash = hash_of(query, fold);
    while (fold < FOLD_NOTHING && find_alike(table, query, fold, hash))
        hash = hash_of(query, ++fold);
    table_add(table, hash, record);
}

/* ---- The tree */

static struct directory *add_directory(struct names *names, struct directory *parent,
                                       const char *name)
{
    struct directory *directory = arena_take(&names->arena, sizeof *directory);
    *directory = (struct directory){{parent, arena_join(&names->arena, name, "")},
                                    .target = directory,
                                    .number = names->directory_count++,
                                    .is_absent = parent && parent->is_absent};
    if (parent)
        names_add(names, &names->directories, &directory->key);
    return directory;
}

/* Returns the directory at the path's real path, or null if that can't be found. */
static struct directory *find_real(struct names *names, const char *path)
{
    char *real = names->is_only_text ? NULL : path_real(names->base_path, path);
    struct directory *directory = real ? names->root : NULL;
    for (char *end = real; real && end[0] != '\0' && end[1] != '\0';) {
        const char *base = end + 1;
        end += 1 + strcspn(base, "/");
        const char separator = *end;
        *end = '\0';
        struct directory *known =
            find(names, &names->directories, (struct query){{directory, real}, base});
        directory = known ? known : add_directory(names, directory, base);
        *end = separator;
    }
    free(real);
    return directory;
}

/* Goes down to the query's last component. The file system is asked only once. */
static struct directory *enter(struct names *names, struct query query)
{
    struct directory *parent = query.key.directory;
    const bool goes_up = text_equals(query.base, "..");
    if (goes_up && parent->key.directory && !text_equals(parent->key.name, ".."))
        return parent->key.directory;
    struct directory *directory = find(names, &names->directories, query);
    if (directory)
        return directory->target;
    directory = add_directory(names, parent, query.base);
    struct stat status = {0};
    if (!names->is_only_text && !directory->is_absent &&
        !path_stat(names->base, query.key.name, &status, AT_SYMLINK_NOFOLLOW))
        directory->is_absent = errno == ENOENT || errno == ENOTDIR;
    struct directory *target =
        goes_up || S_ISLNK(status.st_mode) ? find_real(names, query.key.name) : NULL;
    directory->target = target ? target : directory;
    return directory->target;
}

static void plant_tree(struct names *names)
{
    names->root = add_directory(names, NULL, "");
    names->start = find_real(names, ".");
    if (!names->start)
        names->start = add_directory(names, NULL, ".");
}

static struct directory *starting_point(struct names *names, const char *path)
{
    if (!names->root)
        plant_tree(names);
    return path[0] == '/' ? names->root : names->start;
}

/* ---- Going down a path */

/* The directory that the first `length` bytes of a path lead to. They end in a slash, if any. */
struct step {
    struct directory *directory;
    size_t length;
};

static void add_step(struct names *names, struct step step)
{
    names->steps =
        array_reserve(names->steps, &names->step_capacity, names->step_count + 1, sizeof step);
    names->steps[names->step_count++] = step;
}

/* Skips the slashes and the `./` that follow a step. */
static const char *rest_after(const char *path, struct step step)
{
    return path_without_dots(path + step.length + strspn(path + step.length, "/"));
}

/* Drops the steps of the latest path that this one does not share. */
static void keep_shared_steps(struct names *names, const char *path)
{
    size_t shared = 0;
    while (names->path && path[shared] != '\0' && path[shared] == names->path[shared])
        shared++;
    while (names->step_count > 0 && names->steps[names->step_count - 1].length > shared)
        names->step_count--;
    if (names->step_count <= 1) {
        names->step_count = 0;
        add_step(names, (struct step){starting_point(names, path), 0});
    }
}

/* Fills `steps` with the way to the directory that the path's last component is in. */
static void go_down(struct names *names, const char *path)
{
    const size_t length = (size_t)(path_base_name(path) - path);
    if (names->path && strncmp(names->path, path, length) == 0 && names->path[length] == '\0')
        return;
    keep_shared_steps(names, path);
    names->path = array_reserve(names->path, &names->path_capacity, length + 1, 1);
    memcpy(names->path, path, length);
    names->path[length] = '\0';
    for (;;) {
        const struct step last = names->steps[names->step_count - 1];
        const char *component = rest_after(names->path, last);
        char *slash = strchr(component, '/');
        if (!slash)
            return;
        *slash = '\0';
        struct directory *next =
            enter(names, (struct query){{last.directory, names->path}, component});
        *slash = '/';
        add_step(names, (struct step){next, (size_t)(slash + 1 - names->path)});
    }
}

struct key names_key(struct names *names, const char *path)
{
    go_down(names, path);
    return (struct key){names->steps[names->step_count - 1].directory, path};
}

struct key names_literal_key(struct names *names, const char *path)
{
    struct directory *directory = starting_point(names, path);
    char *components = xstrdup(path + (path[0] == '/'));
    for (char *component = components, *slash; (slash = strchr(component, '/'));
         component = slash + 1) {
        *slash = '\0';
        struct directory *known =
            find(names, &names->directories, (struct query){{directory, component}, component});
        directory = known ? known : add_directory(names, directory, component);
    }
    free(components);
    return (struct key){directory, path};
}

struct directory *names_directory(struct names *names, const char *path)
{
    char *inside = path_join(path, "");
    struct directory *directory = names_key(names, inside).directory;
    free(inside);
    return directory;
}

/* ---- The directories that hold a file */

/* Returns a new string. It is filled from its end, as each directory knows only its parent. */
static char *real_path_of(const struct directory *directory, const char *base)
{
    size_t size = strlen(base) + 1;
    for (const struct directory *each = directory; each; each = each->key.directory)
        size += strlen(each->key.name) + 1;
    char *path = xmalloc(size);
    char *start = path + size - strlen(base) - 1;
    stpcpy(start, base);
    for (const struct directory *each = directory; each; each = each->key.directory) {
        start -= strlen(each->key.name) + 1;
        *stpcpy(start, each->key.name) = '/';
    }
    return path;
}

static const char *find_last_climb(const char *path)
{
    const char *last = NULL;
    for (const char *dots = path; (dots = strchr(dots, '.')); dots++) {
        if (text_starts_with(dots, "../") && (dots == path || dots[-1] == '/'))
            last = dots;
    }
    return last;
}

/* A directory that the path climbs out of, with `..`, does not hold the file. */
static void add_holders(struct names *names, const char *path, bool is_as_spelt)
{
    const char *last_climb = find_last_climb(path);
    go_down(names, path);
    names->holders = array_reserve(names->holders, &names->holder_capacity,
                                   names->holder_count + names->step_count, sizeof *names->holders);
    for (size_t i = 0; i < names->step_count; i++) {
        const char *rest = rest_after(path, names->steps[i]);
        if (!last_climb || rest > last_climb)
            names->holders[names->holder_count++] =
                (struct holder){names->steps[i].directory, rest, is_as_spelt};
    }
}

struct holders names_holders(struct names *names, const char *path)
{
    names->holder_count = 0;
    add_holders(names, path, true);
    const struct holder innermost = names->holders[names->holder_count - 1];
    free(names->real_path);
    names->real_path = real_path_of(innermost.directory, innermost.rest);
    add_holders(names, names->real_path, false);
    return (struct holders){names->holders, names->holders + names->holder_count};
}

void names_free(struct names *names)
{
    table_free(&names->directories);
    free(names->path);
    free(names->steps);
    free(names->holders);
    free(names->real_path);
    arena_free(&names->arena);
}
