/* Listing a directory. */
#include "source/folder.h"

#include "base/io.h"
#include "base/memory.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

struct folder *folder_new(const char *path)
{
    struct folder *folder = malloc(sizeof *folder);
    char *copy = folder ? strdup(path) : NULL;
    if (!copy) {
        free(folder);
        return NULL;
    }
    *folder = (struct folder){.most_bytes = SIZE_MAX, .path = copy};
    return folder;
}

static bool add_entry(struct folder *folder, const char *name, mode_t type, int error)
{
    const size_t size = sizeof(struct folder_entry) + strlen(name) + sizeof "/";
    folder->bytes += size + sizeof(struct folder_entry *);
    if (folder->bytes > folder->most_bytes)
        return false;
    struct folder_entry **entries = array_reserve(folder->entries, &folder->capacity,
                                                  folder->count + 1, sizeof(struct folder_entry *));
    if (!entries)
        return false;
    folder->entries = entries;
    struct folder_entry *entry = arena_take(&folder->arena, size);
    if (!entry)
        return false;
    *entry = (struct folder_entry){NULL, error, S_ISDIR(type), !S_ISREG(type) && !S_ISDIR(type)};
    stpcpy(stpcpy(entry->name, name), S_ISDIR(type) ? "/" : "");
    entries[folder->count++] = entry;
    return true;
}

static bool add_if_reachable(struct folder *folder, int fd, const struct dirent *entry,
                             dev_t device, const struct settings *settings)
{
    const char *name = entry->d_name;
    if (text_equals(name, ".") || text_equals(name, ".."))
        return true;
    mode_t type = platform_entry_type(entry);
    if (type == 0 || (S_ISDIR(type) && settings->one_file_system) ||
        (S_ISLNK(type) && settings->dereference)) {
        struct stat status;
        if (!path_stat(fd, name, &status, settings->dereference ? 0 : AT_SYMLINK_NOFOLLOW))
            return add_entry(folder, name, S_IFREG, errno);
        /* An overlay file system gives files, unlike directories, the device of their layer. */
        const bool may_cross = S_ISDIR(status.st_mode) || S_ISLNK(type);
        if (settings->one_file_system && may_cross && status.st_dev != device)
            return true;
        type = status.st_mode;
    }
    return !(S_ISREG(type) || S_ISDIR(type) || settings->summary) ||
           add_entry(folder, name, type, 0);
}

static bool read_entries(struct folder *folder, DIR *stream, dev_t device,
                         const struct settings *settings)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry && errno != EINTR)
            return errno == 0;
        if (entry && !add_if_reachable(folder, dirfd(stream), entry, device, settings))
            return false;
    }
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct folder_entry *const *)a)->name,
                  (*(struct folder_entry *const *)b)->name);
}

/* Takes over `fd`. Returns an errno value, or 0. */
static int read_directory(struct folder *folder, int fd, const struct settings *settings)
{
    struct stat status;
    DIR *stream = fd >= 0 && fstat(fd, &status) == 0 ? fdopendir(fd) : NULL;
    if (!stream) {
        io_discard(fd);
        return errno;
    }
    folder->id = file_id_of(&status);
    const int error = read_entries(folder, stream, status.st_dev, settings) ? 0 : errno;
    return closedir(stream) != 0 && errno != EINTR && error == 0 ? errno : error;
}

static void forget_entries(struct folder *folder)
{
    free(folder->entries);
    arena_free(&folder->arena);
    folder->entries = NULL;
    folder->count = folder->capacity = folder->bytes = 0;
}

void folder_list(struct folder *folder, int base, bool follows_link,
                 const struct settings *settings)
{
    const int fd =
        path_open(base, folder->path, O_RDONLY | O_DIRECTORY | (follows_link ? 0 : O_NOFOLLOW));
    folder->error.number = read_directory(folder, fd, settings);
    folder->state = folder->bytes > folder->most_bytes ? FOLDER_TOO_LARGE : FOLDER_LISTED;
    if (folder->state == FOLDER_TOO_LARGE || error_is_set(folder->error))
        forget_entries(folder);
    if (folder->count > 1)
        qsort(folder->entries, folder->count, sizeof(struct folder_entry *), compare_entries);
}

void folder_free(struct folder *folder)
{
    if (!folder)
        return;
    forget_entries(folder);
    free(folder->path);
    free(folder);
}
