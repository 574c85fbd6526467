/* The tree of directories, and tables of keys. */
#include "source/names.h"

#include "base/macros.h"

#include <fcntl.h>
#include <stdlib.h>

/* ---- Tables, with open addressing */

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

/* Returns the slot that has the key, or else the empty one that would. */
static struct key **find_slot(const struct key_table *table, struct key key)
{
    const char *name = path_base_name(key.name);
    for (size_t i = (size_t)hash_text((uintptr_t)key.directory, name);; i++) {
        struct key **slot = &table->slots[i & (table->capacity - 1)];
        if (!*slot || ((*slot)->directory == key.directory &&
                       text_equals(path_base_name((*slot)->name), name)))
            return slot;
    }
}

void *names_find(const struct key_table *table, struct key key)
{
    return table->count > 0 ? *find_slot(table, key) : NULL;
}

void names_add(struct key_table *table, struct key *record)
{
    if (table->count == table->capacity / 2) {
        const struct key_table old = *table;
        table->capacity = MAX(2 * old.capacity, 64);
        table->slots = xcalloc(table->capacity, sizeof(struct key *));
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.slots[i])
                *find_slot(table, *old.slots[i]) = old.slots[i];
        }
        free(old.slots);
    }
    *find_slot(table, *record) = record;
    table->count++;
}

/* ---- The tree */

static struct directory *add_directory(struct names *names, struct key key)
{
    struct directory *directory = arena_take(&names->arena, sizeof *directory);
    key.name = arena_join(&names->arena, key.name, "");
    *directory = (struct directory){key, .target = directory};
    names_add(&names->directories, &directory->key);
    return directory;
}

/* Returns the directory at the path's real path, or null if that can't be found. */
static struct directory *find_real(struct names *names, const char *path)
{
    char *real = path_real(names->settings->directory, path);
    struct directory *directory = real ? names->root : NULL;
    char *state = NULL;
    for (char *rest = real, *name; real && (name = strtok_r(rest, "/", &state)); rest = NULL) {
        struct directory *known = names_find(&names->directories, (struct key){directory, name});
        directory = known ? known : add_directory(names, (struct key){directory, name});
    }
    free(real);
    return directory;
}

/* Goes down from `parent` to the last component of `path`. The file system is asked only once. */
static struct directory *enter(struct names *names, struct directory *parent, const char *path)
{
    const struct key key = {parent, path_base_name(path)};
    if (text_equals(key.name, "..") && parent->key.directory &&
        !text_equals(parent->key.name, ".."))
        return parent->key.directory;
    struct directory *directory = names_find(&names->directories, key);
    if (directory)
        return directory->target;
    directory = add_directory(names, key);
    struct stat status;
    if (text_equals(key.name, "..") ||
        (path_stat(names->settings->directory_fd, path, &status, AT_SYMLINK_NOFOLLOW) &&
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
