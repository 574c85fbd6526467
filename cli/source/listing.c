#include "source/listing.h"

#include "base/array.h"
#include "base/io.h"
#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

static bool add(struct listing *listing, const char *name, bool is_directory, int error)
{
    struct listing_entry **entries = array_reserve(
        listing->entries, &listing->capacity, listing->count + 1, sizeof(struct listing_entry *));
    if (!entries)
        return false;
    listing->entries = entries;
    struct listing_entry *entry = malloc(sizeof *entry + strlen(name) + sizeof "/");
    if (!entry)
        return false;
    entry->error = error;
    stpcpy(stpcpy(entry->name, name), is_directory ? "/" : "");
    entries[listing->count++] = entry;
    return true;
}

static bool consider(struct listing *listing, int fd, const struct dirent *entry, dev_t device,
                     const struct settings *settings)
{
    const char *name = entry->d_name;
    if (text_equals(name, ".") || text_equals(name, ".."))
        return true;
    mode_t type = platform_entry_type(entry);
    if (type == 0 || (S_ISDIR(type) && settings->one_file_system) ||
        (S_ISLNK(type) && settings->dereference)) {
        struct stat status;
        if (!path_stat(fd, name, &status, settings->dereference ? 0 : AT_SYMLINK_NOFOLLOW))
            return add(listing, name, false, errno);
        /* An overlay file system gives files, unlike directories, the device of their layer. */
        const bool may_cross = S_ISDIR(status.st_mode) || S_ISLNK(type);
        if (settings->one_file_system && may_cross && status.st_dev != device)
            return true;
        type = status.st_mode;
    }
    return !(S_ISREG(type) || S_ISDIR(type)) || add(listing, name, S_ISDIR(type), 0);
}

static bool read_entries(struct listing *listing, DIR *stream, dev_t device,
                         const struct settings *settings)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry && errno != EINTR)
            return errno == 0;
        if (entry && !consider(listing, dirfd(stream), entry, device, settings))
            return false;
    }
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct listing_entry *const *)a)->name,
                  (*(struct listing_entry *const *)b)->name);
}

bool listing_read(struct listing *listing, int fd, dev_t device, const struct settings *settings)
{
    DIR *stream = fdopendir(fd);
    if (!stream) {
        io_discard(fd);
        return false;
    }
    int error = read_entries(listing, stream, device, settings) ? 0 : errno;
    if (closedir(stream) != 0 && errno != EINTR && error == 0)
        error = errno;
    if (listing->count > 1)
        qsort(listing->entries, listing->count, sizeof(struct listing_entry *), compare_entries);
    errno = error;
    return error == 0;
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}
