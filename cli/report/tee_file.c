/* --tee=FILE is replaced as -o's file is, but what a failed run wrote is not worth keeping. */
#include "report/tee_file.h"

#include "base/io.h"
#include "report/overwrite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Neither file need exist yet. */
static bool is_output_too(const struct replacement *replacement, const char *output)
{
    char *target = output ? replacement_target(output) : NULL;
    char *beside = target ? path_beside(target, path_base_name(replacement->temporary)) : NULL;
    const bool is_same = target &&
                         text_equals(path_base_name(target), path_base_name(replacement->target)) &&
                         path_is_same_entry(NULL, beside, replacement->temporary);
    free(beside);
    free(target);
    return is_same;
}

struct verdict tee_file_open(struct replacement *replacement, struct settings *settings)
{
    const char *name = settings->tee_path;
    struct stat status;
    settings->tee_fd = STDOUT_FILENO;
    if (!name) {
        settings->outputs.tee =
            settings->tee ? file_id_if_stored(STDOUT_FILENO) : (struct file_id){0};
        return NO_VERDICT;
    }
    const bool exists = path_stat(AT_FDCWD, name, &status, 0);
    if (!exists && errno != ENOENT)
        return verdict_of_error(name, NULL, errno);
    settings->outputs.tee = exists ? file_id_of(&status) : (struct file_id){0};
    const struct verdict refusal = overwrite_check_inputs(settings);
    if (verdict_fails(refusal))
        return refusal;
    const struct error error = overwrite_check(settings, WRITER_TEE);
    if (error_is_set(error))
        return verdict_of_error(name, error.reason, error.number);
    settings->tee_fd = replacement_open(replacement, name, exists ? &status : NULL);
    if (settings->tee_fd < 0)
        return verdict_of_error(name, NULL, errno);
    if (is_output_too(replacement, settings->output) ||
        (exists && file_id_matches(file_id_if_stored(STDOUT_FILENO), &status)))
        return verdict_of_error(name, "the results cannot go to the file that --tee writes to", 0);
    return NO_VERDICT;
}

/* The engine has already synced the new file, before its verdict. */
static bool keep(struct replacement *replacement, const struct printer *printer)
{
    const struct settings *settings = printer->settings;
    const bool is_whole =
        replacement_restore_set_id(replacement, settings->tee_fd) && io_close(settings->tee_fd);
    const struct error error = is_whole ? overwrite_commit(replacement, settings, WRITER_TEE)
                                        : (struct error){"write error", errno};
    if (!error_is_set(error))
        return true;
    print_verdict(printer, &(struct verdict){OUTCOME_ERROR, settings->tee_path, .cause = error});
    if (is_whole)
        overwrite_set_aside(replacement, settings, WRITER_TEE);
    return false;
}

bool tee_file_close(struct replacement *replacement, const struct printer *printer, bool keeps)
{
    bool is_done = true;
    if (replacement->temporary && keeps)
        is_done = keep(replacement, printer);
    else if (replacement->temporary)
        print_verdict(printer, &(struct verdict){OUTCOME_NOTE, printer->settings->tee_path,
                                                 .cause.reason = "left as it was"});
    replacement_free(replacement);
    return is_done;
}
