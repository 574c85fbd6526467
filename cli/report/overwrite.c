/* The checks before a file is replaced, and the replacing. */
#include "report/overwrite.h"

#include "base/message.h"
#include "manifest/stamps.h"
#include "report/results.h"
#include "source/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char *name_of(const struct settings *settings, enum writer writer)
{
    return writer == WRITER_TEE ? settings->tee_path : settings->output;
}

/* ---- What the run reads. Names from lists and walks are checked when they are opened. */

static struct verdict check_input(const struct settings *settings, int directory, const char *name)
{
    struct stat status;
    const bool exists = name && (text_equals(name, "-") ? fstat(STDIN_FILENO, &status) == 0
                                                        : path_stat(directory, name, &status, 0));
    const struct own_file own =
        exists ? own_file(settings, name, &status, false) : (struct own_file){0};
    return own.reason && !own.is_left_out ? verdict_of_error(name, own.reason, 0) : NO_VERDICT;
}

struct verdict overwrite_check_inputs(const struct settings *settings)
{
    const char *const others[] = {settings->name_list, settings->expect_from,
                                  settings_read_stdin(settings) ? "-" : NULL};
    const size_t operand_count = settings->mode == MODE_COMBINE ? 0 : settings->operand_count;
    struct verdict refusal = NO_VERDICT;
    if (!settings->outputs.replaced.is_set && !settings->outputs.tee.is_set)
        return refusal;
    for (size_t i = 0; i < COUNT_OF(others) && !verdict_fails(refusal); i++)
        refusal = check_input(settings, AT_FDCWD, others[i]);
    for (size_t i = 0; i < operand_count && !verdict_fails(refusal); i++)
        refusal = check_input(settings, settings->directory_fd, settings->operands[i]);
    return refusal;
}

/* ---- What the file holds */

#define UNKNOWN_CONTENT_TEXT "cannot tell whether it may be replaced"

/* Refuses a manifest of --update, since new sums would replace a rotten file's good one. */
static struct error check_for_stamps(const char *name)
{
    int error;
    if (stamps_are_in(name, &error))
        return (struct error){.reason = "this manifest has stamps, and replacing it would lose its "
                                        "sums; use --update"};
    return (struct error){error != 0 ? UNKNOWN_CONTENT_TEXT : NULL, error};
}

static struct error check_for_results(const struct settings *settings, uint64_t size)
{
    int error;
    const bool has_only_results = results_fill(settings, settings->output, size, &error);
    if (error != 0)
        return (struct error){UNKNOWN_CONTENT_TEXT, error};
    return (struct error){.reason = has_only_results
                                        ? NULL
                                        : "--output replaces only results, and this file holds "
                                          "something else; if it is not wanted, remove it first"};
}

/* A pipe's writer may have died, and only a sum can show that it didn't. */
static struct error check_for_expectation(const struct settings *settings)
{
    return (struct error){.reason =
                              settings->mode == MODE_EXPECT
                                  ? NULL
                                  : "--tee=FILE replaces a file only with a copy that --expect or "
                                    "--expect-from verifies; if it is not wanted, remove it first"};
}

struct error overwrite_check(const struct settings *settings, enum writer writer)
{
    const char *name = name_of(settings, writer);
    struct stat status;
    if (!path_stat(AT_FDCWD, name, &status, 0))
        return (struct error){.number = errno == ENOENT ? 0 : errno};
    if (!S_ISREG(status.st_mode))
        return (struct error){.reason = "only a regular file can be replaced"};
    const struct error error = check_for_stamps(name);
    if (error_is_set(error))
        return error;
    return writer == WRITER_TEE ? check_for_expectation(settings)
                                : check_for_results(settings, (uint64_t)status.st_size);
}

/* ---- Replacing */

void overwrite_set_aside(struct replacement *replacement, const struct settings *settings,
                         enum writer writer)
{
    if (!replacement->temporary)
        return;
    struct output *text = message_begin(name_of(settings, writer));
    output_text(text, writer == WRITER_TEE ? "left as it was; the copy is in "
                                           : "left as it was; the results so far are in ");
    output_name(text, replacement->temporary);
    message_end();
    replacement_keep_temporary(replacement);
}

struct error overwrite_commit(struct replacement *replacement, const struct settings *settings,
                              enum writer writer)
{
    const struct error refusal = overwrite_check(settings, writer);
    if (error_is_set(refusal))
        return refusal;
    if (!replacement_commit(replacement))
        return (struct error){.number = errno};
    return replacement_sync(replacement) ? NO_ERROR
                                         : (struct error){REPLACEMENT_UNSYNCED_TEXT, errno};
}
