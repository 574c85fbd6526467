/* The tree of directories, and tables of keys. */
#include "source/names.h"

#include "base/macros.h"
#include "base/stamp.h"
#include "base/unicode.h"

#include <fcntl.h>
#include <stdlib.h>

/* ---- Letter case, and Unicode's normal forms */

/* Whether the directory of `path` lists both names. If it can't be read, it may. */
static bool may_list_both(int base, const char *path, const char *other_name)
{
    char *directory = path_beside(path, ".");
    const long count = path_count_entries(base, directory,
                                          (const char *[]){path_base_name(path), other_name, NULL});
    free(directory);
    return count < 0 || count == 2;
}

static enum difference difference_of(const char *a, const char *b)
{
    char *first = unicode_normalise(a, UNICODE_NFC);
    char *second = unicode_normalise(b, UNICODE_NFC);
    const bool is_same = text_equals(first, second);
    free(first);
    free(second);
    return is_same ? IN_FORM : text_is_ascii(a) ? IN_ASCII_CASE : IN_OTHER_CASE;
}

/* Inodes can't tell, as FUSE gives each spelling its own. The directory keeps the answer. */
static bool find_same_file(const struct names *names, struct key key, const char *other_name)
{
    const int base = names->settings->directory_fd;
    enum regard *regard =
        &key.directory->regards[difference_of(path_base_name(key.name), other_name)];
    struct stat first;
    struct stat second;
    char *other = path_beside(key.name, other_name);
    const bool are_alike = *regard != REGARD_MATTERS &&
                           path_stat(base, key.name, &first, AT_SYMLINK_NOFOLLOW) &&
                           path_stat(base, other, &second, AT_SYMLINK_NOFOLLOW) &&
                           stamp_equals(stamp_of(&first), stamp_of(&second));
    free(other);
    if (are_alike && *regard == REGARD_UNKNOWN)
        *regard = may_list_both(base, key.name, other_name) ? REGARD_MATTERS : REGARD_IGNORED;
    return are_alike && *regard == REGARD_IGNORED;
}

/* ---- Tables, with open addressing. Names that differ only in those ways have one hash. */

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    /* The seed is mixed first, or a change in the first letter could cancel a change in it. */
    hash = mix(hash);
    do {
        hash = mix(hash ^ (uint8_t)*text);
    } while (*text++);
    return hash ? hash : 1;
}

static uint64_t hash_key(struct key key)
{
    if (!key.directory)
        return mix(castagnoli_crc32c(0, key.name, strlen(key.name)));
    uint64_t hash = mix((uintptr_t)key.directory);
    const char *name = path_base_name(key.name);
    char *caseless = text_is_ascii(name) ? NULL : unicode_normalise(name, UNICODE_CASELESS);
    for (const char *next = caseless ? caseless : name; *next; next++)
        hash = mix(hash ^ (uint8_t)(*next >= 'A' && *next <= 'Z' ? *next - 'A' + 'a' : *next));
    free(caseless);
    return hash;
}

static uint8_t tag_of(uint64_t hash)
{
    return (uint8_t)(hash >> 56 | 1);
}

static bool is_same_key(const struct names *names, struct key key, uint64_t hash, struct key other)
{
    if (!key.directory || other.directory != key.directory)
        return other.directory == key.directory && text_equals(other.name, key.name);
    const char *name = path_base_name(other.name);
    return text_equals(name, path_base_name(key.name)) ||
           (hash_key(other) == hash && find_same_file(names, key, name));
}

void *names_find(const struct names *names, const struct key_table *table, struct key key)
{
    const uint64_t hash = table->count > 0 ? hash_key(key) : 0;
    const size_t mask = table->capacity - 1;
    for (size_t i = (size_t)hash & mask; table->count > 0 && table->tags[i] != 0;
         i = (i + 1) & mask) {
        if (table->tags[i] == tag_of(hash) && is_same_key(names, key, hash, *table->slots[i]))
            return table->slots[i];
    }
    return NULL;
}

static void insert(const struct key_table *table, struct key *record)
{
    const uint64_t hash = hash_key(*record);
    size_t i = (size_t)hash & (table->capacity - 1);
    while (table->tags[i] != 0)
        i = (i + 1) & (table->capacity - 1);
    table->slots[i] = record;
    table->tags[i] = tag_of(hash);
}

void names_add(struct key_table *table, struct key *record)
{
    enum { AHEAD = 16 };
    if (table->count == table->capacity / 2) {
        const struct key_table old = *table;
        table->capacity = MAX(2 * old.capacity, 64);
        table->slots = xcalloc(table->capacity, sizeof(struct key *) + sizeof *table->tags);
        table->tags = (uint8_t *)(table->slots + table->capacity);
        for (size_t i = 0; i < old.capacity; i++) {
            __builtin_prefetch(old.slots[MIN(i + AHEAD, old.capacity - 1)]);
            if (old.slots[i])
                insert(table, old.slots[i]);
        }
        free(old.slots);
    }
    insert(table, record);
    table->count++;
}

/* ---- The tree */

static struct directory *add_directory(struct names *names, struct key key)
{
    struct directory *directory = arena_take(&names->arena, sizeof *directory);
    key.name = arena_join(&names->arena, path_base_name(key.name), "");
    *directory = (struct directory){key, .target = directory};
    names_add(&names->directories, &directory->key);
    return directory;
}

/* Returns the directory at the path's real path, or null if that can't be found. */
static struct directory *find_real(struct names *names, const char *path)
{
    char *real = path_real(names->settings->directory, path);
    struct directory *directory = real ? names->root : NULL;
    for (size_t end = 0; real && real[end] != '\0' && real[end + 1] != '\0';) {
        end += 1 + strcspn(real + end + 1, "/");
        char *start = require_memory(strndup(real, end));
        const struct key key = {directory, start};
        directory = names_find(names, &names->directories, key);
        directory = directory ? directory : add_directory(names, key);
        free(start);
    }
    free(real);
    return directory;
}

/* Goes down from `parent` to the last component of `path`. The file system is asked only once. */
static struct directory *enter(struct names *names, struct directory *parent, const char *path)
{
    const struct key key = {parent, path};
    const bool goes_up = text_equals(path_base_name(path), "..");
    if (goes_up && parent->key.directory && !text_equals(parent->key.name, ".."))
        return parent->key.directory;
    struct directory *directory = names_find(names, &names->directories, key);
    if (directory)
        return directory->target;
    directory = add_directory(names, key);
    struct stat status;
    if (goes_up || (path_stat(names->settings->directory_fd, path, &status, AT_SYMLINK_NOFOLLOW) &&
                    S_ISLNK(status.st_mode))) {
        struct directory *target = find_real(names, path);
        directory->target = target ? target : directory;
    }
    return directory->target;
}

static void plant_tree(struct names *names)
{
    names->root = add_directory(names, (struct key){.name = ""});
    names->base = find_real(names, ".");
    if (!names->base)
        names->base = add_directory(names, (struct key){.name = "."});
}

/* Moves to the first directory of the holder's path, or to the next. Fails if there is no more. */
static bool descend(struct names *names, struct holder *holder)
{
    if (!names->root)
        plant_tree(names);
    const char *end = holder->directory ? strchr(holder->rest, '/') : holder->path;
    if (!end)
        return false;
    if (holder->directory) {
        char *path = require_memory(strndup(holder->path, (size_t)(end - holder->path)));
        holder->directory = enter(names, holder->directory, path);
        free(path);
    } else {
        holder->directory = holder->path[0] == '/' ? names->root : names->base;
    }
    holder->rest = path_without_dots(end + strspn(end, "/"));
    return true;
}

struct key names_key(struct names *names, const char *path)
{
    const size_t length = (size_t)(path_base_name(path) - path);
    if (!names->last_path || strncmp(names->last_path, path, length) != 0 ||
        names->last_path[length] != '\0') {
        struct holder holder = {.path = path};
        while (descend(names, &holder))
            names->last_directory = holder.directory;
        free(names->last_path);
        names->last_path = require_memory(strndup(path, length));
    }
    return (struct key){names->last_directory, path};
}

struct directory *names_directory(struct names *names, const char *path)
{
    char *inside = path_join(path, "");
    struct directory *directory = names_key(names, inside).directory;
    free(inside);
    return directory;
}

static char *real_path_of(struct key key)
{
    char *path = xstrdup(path_base_name(key.name));
    for (const struct directory *each = key.directory; each; each = each->key.directory) {
        char *longer = path_join(each->key.name, path);
        free(path);
        path = longer;
    }
    return path;
}

bool names_next_holder(struct names *names, struct holder *holder)
{
    while (descend(names, holder)) {
        /* A directory that the path climbs out of does not hold the file. */
        if (!text_starts_with(holder->rest, "../") && !strstr(holder->rest, "/../"))
            return true;
    }
    if (holder->real_path) {
        free(holder->real_path);
        return false;
    }
    char *real_path = real_path_of((struct key){holder->directory, holder->path});
    *holder = (struct holder){real_path, .real_path = real_path};
    return descend(names, holder);
}

void names_free(struct names *names)
{
    free(names->directories.slots);
    free(names->last_path);
    arena_free(&names->arena);
}
