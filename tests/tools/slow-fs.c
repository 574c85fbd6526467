/*
 * Usage: slow-fs MOUNTPOINT -o source=DIRECTORY[,OPTION]...
 *
 * A read-only FUSE view of a directory, as slow or as unhelpful as real storage can be:
 *
 *     latency=US   each look-up, open, read and listing takes this long, as on a network share
 *     seek=US      there is one head, and a read that doesn't follow the last holds it this long
 *     uncached     every read reaches this program, as it was made
 *     short=N      a read gives at most N bytes
 *     size=N       every file claims this size
 */
#define FUSE_USE_VERSION 312

#include "base/macros.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fuse.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct storage {
    char *source;
    unsigned latency;
    unsigned seek;
    unsigned most_read;
    unsigned size;
    int is_uncached;
    int root;
    pthread_mutex_t head;
    uint64_t head_file;
    off_t head_offset;
};

static struct storage *storage(void)
{
    return fuse_get_context()->private_data;
}

/* Waits out the latency, and returns the path as the source knows it. */
static const char *reach(const char *path)
{
    if (storage()->latency > 0)
        usleep(storage()->latency);
    return path && path[1] ? path + 1 : ".";
}

static void *on_mount(struct fuse_conn_info *connection, struct fuse_config *config)
{
    config->use_ino = 1;
    config->entry_timeout = config->attr_timeout = 60;
    connection->max_background = connection->congestion_threshold = 256;
    connection->want &= ~(unsigned)(FUSE_CAP_READDIRPLUS | FUSE_CAP_AUTO_INVAL_DATA);
    return storage();
}

static int on_stat(const char *path, struct stat *status, struct fuse_file_info *file)
{
    (void)file;
    if (fstatat(storage()->root, reach(path), status, AT_SYMLINK_NOFOLLOW) != 0)
        return -errno;
    if (S_ISREG(status->st_mode) && storage()->size > 0)
        status->st_size = (off_t)storage()->size;
    return 0;
}

static int on_open(const char *path, struct fuse_file_info *file)
{
    const int fd = openat(storage()->root, reach(path), O_RDONLY);
    file->fh = (uint64_t)fd;
    file->direct_io = storage()->is_uncached != 0;
    return fd < 0 ? -errno : 0;
}

static void move_head(struct storage *disk, uint64_t file, off_t offset, size_t size)
{
    pthread_mutex_lock(&disk->head);
    if (file != disk->head_file || offset != disk->head_offset)
        usleep(disk->seek);
    disk->head_file = file;
    disk->head_offset = offset + (off_t)size;
    pthread_mutex_unlock(&disk->head);
}

static int on_read(const char *path, char *bytes, size_t size, off_t offset,
                   struct fuse_file_info *file)
{
    if (storage()->most_read > 0)
        size = MIN(size, storage()->most_read);
    if (storage()->seek > 0)
        move_head(storage(), file->fh, offset, size);
    reach(path);
    const ssize_t count = pread((int)file->fh, bytes, size, offset);
    return count < 0 ? -errno : (int)count;
}

static int on_close(const char *path, struct fuse_file_info *file)
{
    (void)path;
    return close((int)file->fh) == 0 ? 0 : -errno;
}

static int on_list(const char *path, void *list, fuse_fill_dir_t fill, off_t offset,
                   struct fuse_file_info *file, enum fuse_readdir_flags flags)
{
    (void)offset, (void)file, (void)flags;
    const int fd = openat(storage()->root, reach(path), O_RDONLY | O_DIRECTORY);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (!directory)
        return -errno;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const struct stat status = {.st_ino = entry->d_ino,
                                    .st_mode = (mode_t)DTTOIF(entry->d_type)};
        fill(list, entry->d_name, &status, 0, 0);
    }
    return closedir(directory) == 0 ? 0 : -errno;
}

int main(int argc, char **argv)
{
    static const struct fuse_opt options[] = {
        {"source=%s", offsetof(struct storage, source), 0},
        {"latency=%u", offsetof(struct storage, latency), 0},
        {"seek=%u", offsetof(struct storage, seek), 0},
        {"short=%u", offsetof(struct storage, most_read), 0},
        {"size=%u", offsetof(struct storage, size), 0},
        {"uncached", offsetof(struct storage, is_uncached), 1},
        FUSE_OPT_END};
    static const struct fuse_operations operations = {.init = on_mount,
                                                      .getattr = on_stat,
                                                      .open = on_open,
                                                      .read = on_read,
                                                      .release = on_close,
                                                      .readdir = on_list};
    static struct storage state = {.head = PTHREAD_MUTEX_INITIALIZER};
    struct fuse_args arguments = FUSE_ARGS_INIT(argc, argv);
    if (fuse_opt_parse(&arguments, &state, options, NULL) != 0 || !state.source ||
        fuse_opt_add_arg(&arguments, "-oro,max_threads=256") != 0)
        errx(EXIT_FAILURE, "usage: slow-fs MOUNTPOINT -o source=DIRECTORY[,OPTION]...");
    state.root = open(state.source, O_RDONLY | O_DIRECTORY);
    if (state.root < 0)
        err(EXIT_FAILURE, "%s", state.source);
    return fuse_main(arguments.argc, arguments.argv, &operations, &state);
}
