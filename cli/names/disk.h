/* The finder for real files. */
#ifndef NAMES_DISK_H
#define NAMES_DISK_H

#include "names/finder.h"
#include "names/forms.h"

struct disk {
    struct finder finder;
    int base; /* the directory that relative names start from */
    struct claims claims;
    struct forms forms;
};

/* `base_path` is null for the current directory. */
struct disk disk_at(int base, const char *base_path);

void disk_free(struct disk *disk);

#endif
