/* Where --tee's copy goes: standard output, or a file that appears only if the run succeeds. */
#ifndef REPORT_COPY_FILE_H
#define REPORT_COPY_FILE_H

#include "base/replacement.h"
#include "settings.h"
#include "verdict.h"

/* Each returns why it failed, if it did. Opening fills in the settings' `copy_fd` and `outputs`. */
struct verdict copy_file_open(struct replacement *replacement, struct settings *settings);

/* Unless it is to be kept, the copy is removed, and the file stays as it was. */
struct verdict copy_file_close(struct replacement *replacement, const struct settings *settings,
                               bool keeps);

#endif
