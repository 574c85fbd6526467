/* A run never reads what it writes: that sum would be stale at once, or the input never end. */
#ifndef SOURCE_OWN_FILES_H
#define SOURCE_OWN_FILES_H

#include "settings.h"

/* Zeroed, it is a file like any other. A reason alone refuses it, and otherwise is a note. */
struct own_file {
    bool is_left_out;
    const char *reason;
};

/* For an input, be it about to be opened or open. A walk comes upon files that nobody named. */
struct own_file own_file(const struct settings *settings, const char *path,
                         const struct stat *status, bool is_walked);

/* The same for a walked file that is not going to be opened. */
bool own_path_is_left_out(const struct settings *settings, const char *path);

/* By its name alone: the manifest of this update, or the temporary file or lock of any run. */
struct own_file own_name(const struct settings *settings, const char *path);

#endif
