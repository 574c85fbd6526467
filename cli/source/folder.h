/* One directory's entries, read whole and sorted, so that its descriptor can be closed at once. */
#ifndef SOURCE_FOLDER_H
#define SOURCE_FOLDER_H

#include "base/error.h"
#include "base/memory.h"
#include "settings.h"

struct folder_entry {
    struct folder *folder; /* of a directory that is listed, or is about to be */
    int error;             /* why it can't be told what this is, or 0 */
    bool is_directory;
    bool is_skipped; /* a link or a special file */
    char name[];     /* a directory's ends in a slash, so that whole paths sort bytewise */
};

struct folder {
    enum { FOLDER_UNLISTED, FOLDER_LISTED, FOLDER_TOO_LARGE } state;
    struct error error;
    struct file_id id;
    struct folder_entry **entries;
    size_t count;
    size_t capacity;
    size_t bytes;
    size_t most_bytes; /* beyond which it is not listed yet */
    struct arena arena;

    /* The walk's own */
    size_t visited;
    size_t planned; /* the entries before this are no longer candidates for listing ahead */
    char *path;     /* until it is entered */
};

/* Returns an unlisted folder with a copy of `path`, or null. */
struct folder *folder_new(const char *path);

/*
 * Lists the regular files and directories that the settings let a walk reach, before --exclude. It
 * touches nothing else, so several can run at once.
 */
void folder_list(struct folder *folder, int base, bool follows_link,
                 const struct settings *settings);

/* But not the folders of its entries. It may be null. */
void folder_free(struct folder *folder);

#endif
