/*
 * What -o and --tee=FILE may replace. Neither replaces a file that the run reads, or a manifest
 * that has stamps. Beyond that, -o replaces only results, and --tee=FILE needs a sum to match.
 */
#ifndef REPORT_OVERWRITE_H
#define REPORT_OVERWRITE_H

#include "base/replacement.h"
#include "settings.h"
#include "verdict.h"

enum writer { WRITER_OUTPUT, WRITER_TEE };

/* Refuses an operand or a list that is one of the settings' `outputs`. */
struct verdict overwrite_check_inputs(const struct settings *settings);

/* Says why the writer's file, as it is now, must not be replaced. */
struct error overwrite_check(const struct settings *settings, enum writer writer);

/* Checks again, as the file may have changed during the run, and then replaces it durably. */
struct error overwrite_commit(struct replacement *replacement, const struct settings *settings,
                              enum writer writer);

/* Unless it has been committed, keeps the temporary file, and tells the user where it is. */
void overwrite_set_aside(struct replacement *replacement, const struct settings *settings,
                         enum writer writer);

#endif
