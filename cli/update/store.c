/*
 * The manifest may not exist yet, and each save makes it another file, so the lock is on a file of
 * its own. That has a temporary file's prefix, so walks skip it. The rest of its name comes from
 * the manifest's, so a second update finds it, and takes over one that a crash has left.
 */
#include "update/store.h"

#include "base/interrupt.h"
#include "base/io.h"
#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Fails with EAGAIN if another process has the lock, or has only just let go of it. */
static bool take_lock(int fd, const char *path, struct stat *status)
{
    struct stat named;
    if (fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) != 0) {
        errno = errno == EACCES ? EAGAIN : errno;
        return false;
    }
    if (fstat(fd, status) != 0)
        return false;
    const bool is_named = path_stat(AT_FDCWD, path, &named, 0);
    if (is_named || errno == ENOENT)
        errno = EAGAIN;
    return is_named && file_id_matches(file_id_of(&named), status);
}

static struct verdict lock(struct store *store, struct settings *settings)
{
    const char *path = store->lock_path = replacement_lock_path(store->target);
    const int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    struct stat status;
    if (fd >= 0 && take_lock(fd, path, &status)) {
        store->lock_fd = fd;
        settings->outputs.temporary = file_id_of(&status);
        interrupt_register(path);
        return NO_VERDICT;
    }
    const int error = errno;
    io_discard(fd);
    if (error == EAGAIN)
        return verdict_of_error(settings->update, "another update of it is running", 0);
    if (fd >= 0)
        unlink(path);
    return verdict_of_error(path,
                            error == EACCES && access(path, F_OK) == 0
                                ? "cannot take this lock file; if no update is running, remove it"
                                : "cannot take this lock file",
                            error);
}

struct verdict store_open(struct store *store, struct settings *settings)
{
    const char *name = settings->update;
    *store = (struct store){settings, replacement_target(name), .lock_fd = -1};
    settings->outputs.manifest = store->target;
    if (!store->target)
        return verdict_of_error(name, NULL, errno);
    const sigset_t before = interrupt_defer();
    const struct verdict refusal = lock(store, settings);
    interrupt_resume(&before);
    if (verdict_fails(refusal))
        return refusal;
    struct stat status;
    store->exists = path_stat(AT_FDCWD, store->target, &status, 0);
    if (!store->exists)
        return errno == ENOENT ? NO_VERDICT : verdict_of_error(name, NULL, errno);
    store->stamp = stamp_of(&status);
    if (!S_ISREG(status.st_mode))
        return verdict_of_error(name, "a manifest to update must be a regular file", 0);
    return access(store->target, W_OK) == 0 ? NO_VERDICT : verdict_of_error(name, NULL, errno);
}

/* An editor takes no lock, so the manifest is looked at again just before it is replaced. */
static struct error check_untouched(const struct store *store)
{
    struct stat now;
    if (!path_stat(AT_FDCWD, store->target, &now, 0))
        return (struct error){.number = errno == ENOENT ? 0 : errno};
    return stamp_equals(stamp_of(&now), store->stamp)
               ? NO_ERROR
               : (struct error){.reason = "something else has changed it meanwhile"};
}

static struct error write_temporary(int fd, struct catalog *catalog)
{
    struct output output = {.fd = fd};
    catalog_write(catalog, &output);
    if (output_flush(&output) && !io_sync(fd))
        output.error = errno;
    if (!io_close(fd) && output.error == 0)
        output.error = errno;
    return (struct error){output.error != 0 ? "write error" : NULL, output.error};
}

struct error store_save(struct store *store, struct catalog *catalog)
{
    struct replacement replacement;
    struct stat status;
    const bool exists = path_stat(AT_FDCWD, store->target, &status, 0);
    if (!exists && errno != ENOENT)
        return (struct error){.number = errno};
    const int fd = replacement_open(&replacement, store->target, exists ? &status : NULL);
    struct error error = fd < 0 ? (struct error){.number = errno} : write_temporary(fd, catalog);
    /* This comes after the close, which is when some file systems set the time. */
    if (!error_is_set(error) && !path_stat(AT_FDCWD, replacement.temporary, &status, 0))
        error.number = errno;
    if (!error_is_set(error))
        error = check_untouched(store);
    if (!error_is_set(error) && !replacement_commit(&replacement))
        error.number = errno;
    if (!error_is_set(error)) {
        store->exists = true;
        store->stamp = stamp_of(&status);
        if (!replacement_sync(&replacement))
            error = (struct error){REPLACEMENT_UNSYNCED_TEXT, errno};
    }
    replacement_free(&replacement);
    return error;
}

void store_close(struct store *store)
{
    if (store->lock_fd >= 0) {
        const sigset_t before = interrupt_defer();
        interrupt_forget(store->lock_path);
        unlink(store->lock_path);
        interrupt_resume(&before);
        io_discard(store->lock_fd);
    }
    free(store->lock_path);
    free(store->target);
}
