/* A link or a mount can make a file of the copy the original itself. A hard link is a copy. */
#ifndef SOURCE_ALIASES_H
#define SOURCE_ALIASES_H

#include "source/walk.h"

/* Each says why a pair can't be verified. This one knows of links, and of mounted directories. */
struct error alias_check_paths(const struct walk *original, const struct walk *copy);

/* A file that is mounted by itself shows only once it is open. The job is of either side. */
struct error alias_check_mount(const struct settings *settings, const struct job *job, int fd,
                               const struct stat *status);

/* Returns a new string: the path of the other file of a job's pair. */
char *alias_other_path(const struct settings *settings, const struct job *job);

#endif
