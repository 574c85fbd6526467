/* Where --tee writes: standard output, or a file that appears only if the run succeeds. */
#ifndef REPORT_TEE_FILE_H
#define REPORT_TEE_FILE_H

#include "base/replacement.h"
#include "report/print.h"

/* Returns why it failed, if it did. It fills in the settings' `tee_fd` and `outputs`. */
struct verdict tee_file_open(struct replacement *replacement, struct settings *settings);

/*
 * Puts the new file in place if it is to be kept. Otherwise it is removed, and the old one stays as
 * it was. This prints its own messages, and fails if a file that was to be kept is not safely in
 * place.
 */
bool tee_file_close(struct replacement *replacement, const struct printer *printer, bool keeps);

#endif
