/* --tee=FILE is replaced as -o's file is, but a copy that failed is of no use to anyone. */
#include "report/copy_file.h"

#include "base/io.h"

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

struct verdict copy_file_open(struct replacement *replacement, struct settings *settings)
{
    const char *name = settings->tee_path;
    struct stat status;
    settings->copy_fd = STDOUT_FILENO;
    if (!name) {
        settings->outputs.copy =
            settings->tee ? file_id_if_stored(STDOUT_FILENO) : (struct file_id){0};
        return NO_VERDICT;
    }
    const bool exists = path_stat(AT_FDCWD, name, &status, 0);
    if (!exists && errno != ENOENT)
        return verdict_of_error(name, NULL, errno);
    if (exists && !S_ISREG(status.st_mode))
        return verdict_of_error(name, "--tee=FILE can replace only a regular file", 0);
    settings->copy_fd = replacement_open(replacement, name, exists ? &status : NULL);
    if (settings->copy_fd < 0)
        return verdict_of_error(name, NULL, errno);
    if (is_output_too(replacement, settings->output) ||
        (exists && file_id_matches(file_id_if_stored(STDOUT_FILENO), &status)))
        return verdict_of_error(name, "the results cannot go to the file that --tee writes to", 0);
    return NO_VERDICT;
}

/* The engine has synced the copy, before its verdict. */
static struct verdict keep(struct replacement *replacement, const struct settings *settings)
{
    if (!io_close(settings->copy_fd))
        return verdict_of_error(settings->tee_path, "write error", errno);
    if (!replacement_commit(replacement))
        return verdict_of_error(settings->tee_path, NULL, errno);
    return replacement_sync(replacement)
               ? NO_VERDICT
               : verdict_of_error(settings->tee_path, REPLACEMENT_UNSYNCED_TEXT, errno);
}

struct verdict copy_file_close(struct replacement *replacement, const struct settings *settings,
                               bool keeps)
{
    struct verdict verdict = NO_VERDICT;
    if (replacement->temporary && keeps)
        verdict = keep(replacement, settings);
    else if (replacement->temporary)
        verdict =
            (struct verdict){OUTCOME_NOTE, settings->tee_path, .cause.reason = "left as it was"};
    replacement_free(replacement);
    return verdict;
}
