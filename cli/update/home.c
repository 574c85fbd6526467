/* Looks for a sample of the listed files, from one directory after another. */
#include "update/home.h"

#include <fcntl.h>
#include <stdlib.h>

struct search {
    struct catalog *catalog;
    struct entry_list sample;
    struct table tried; /* of directories */
    size_t best_count;
    char *best;
};

/* The sample has a file of each directory, so that one absent disk can't fill it. */
static void take_sample(struct search *search)
{
    enum { SPREAD = 64 };
    const size_t step = search->catalog->entry_count / SPREAD + 1;
    const struct directory *previous = NULL;
    size_t count = 0;
    for (struct entry *entry = search->catalog->lines; entry; entry = entry->next) {
        if (!entry->key.name || entry->key.name[0] == '/')
            continue;
        if (count++ % step == 0 || entry->key.directory != previous)
            entry_list_add(&search->sample, entry);
        previous = entry->key.directory;
    }
}

/*
 * How many of the sample are in the run's own directory. One file that still has its stamp proves
 * that this is the right one, so most updates look at no other.
 */
static size_t count_here(const struct search *search)
{
    size_t count = 0;
    for (size_t i = 0; i < search->sample.count; i++) {
        const struct entry *entry = search->sample.items[i];
        const struct stamp found = catalog_look_for(search->catalog, entry);
        if (stamp_matches(entry->stamp, found))
            return search->sample.count;
        count += found.is_set;
    }
    return count;
}

/* A name alone is too easily shared, so the size must agree, if it is known. */
static size_t count_in(const struct search *search, const char *directory)
{
    size_t count = 0;
    for (size_t i = 0; i < search->sample.count; i++) {
        const struct entry *entry = search->sample.items[i];
        struct stat status;
        char *path = path_join(directory, entry->key.name);
        count += path_stat(AT_FDCWD, path, &status, entry->is_link ? AT_SYMLINK_NOFOLLOW : 0) &&
                 (!entry->stamp.is_set || entry->stamp.size == stamp_of(&status).size);
        free(path);
    }
    return count;
}

static bool is_untried(struct search *search, const char *path)
{
    struct names *names = &search->catalog->names;
    struct directory *directory = names_directory(names, path);
    if (names_find(names, &search->tried, directory->key))
        return false;
    names_add(names, &search->tried, &directory->key);
    return true;
}

static void try_directory(struct search *search, const char *base, const char *path)
{
    struct stat status;
    char *real = path_real(base, path);
    if (real && path_stat(AT_FDCWD, real, &status, 0) && S_ISDIR(status.st_mode) &&
        is_untried(search, real)) {
        const size_t count = count_in(search, real);
        if (count > search->best_count) {
            free(search->best);
            search->best = xstrdup(real);
            search->best_count = count;
        }
    }
    free(real);
}

/* Tries a path, and each directory above it as it is spelt. */
static void try_upwards(struct search *search, const char *base, const char *path)
{
    char *rest = xstrdup(path);
    for (char *slash = rest + strlen(rest); slash; slash = strrchr(rest, '/')) {
        *slash = '\0';
        try_directory(search, base, rest[0] == '\0' ? "/" : rest);
    }
    free(rest);
}

static void try_holders(struct search *search, const char *base, const char *path)
{
    char *real = path_real(base, path);
    if (real)
        try_upwards(search, NULL, real);
    try_upwards(search, base, path);
    free(real);
}

char *home_find_other(struct catalog *catalog)
{
    const struct settings *settings = catalog->settings;
    struct search search = {.catalog = catalog};
    take_sample(&search);
    search.best_count = count_here(&search);
    if (search.best_count < search.sample.count) {
        for (size_t i = 0; i < settings->operand_count; i++)
            try_holders(&search, settings->directory, settings->operands[i]);
        try_holders(&search, settings->directory, ".");
        try_holders(&search, NULL, settings->update);
    }
    table_free(&search.tried);
    free(search.sample.items);
    return search.best;
}
