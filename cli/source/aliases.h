/*
 * A link or a mount can make a file of the copy the very file of the original, which would then be
 * compared with itself. These find such an alias. A hard link is not one, and passes.
 */
#ifndef SOURCE_ALIASES_H
#define SOURCE_ALIASES_H

#include "source/walk.h"

/* Says why a pair can't be verified, if a link or a mounted directory makes it an alias. */
struct error alias_check_paths(const struct walk *original, const struct walk *copy);

/* The same for a single file that is mounted, which shows only once either side's is open. */
struct error alias_check_mount(const struct settings *settings, const struct job *job, int fd,
                               const struct stat *status);

/* Returns a new string: the path of the other file of a job's pair. */
char *alias_other_path(const struct settings *settings, const struct job *job);

#endif
