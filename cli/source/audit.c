/* --audit: the files in a tree that no manifest names. */
#include "source/audit.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define NOT_AUDITED "not audited"

void audit_init(struct audit *audit, const struct settings *settings)
{
    *audit = (struct audit){.settings = settings,
                            .walk = {.settings = settings, .base = settings->directory_fd},
                            .is_over = !settings->audit};
    if (audit->is_over)
        return;
    walk_begin(&audit->walk, settings->audit);
    audit->current_directory = realpath(".", NULL);
    if (audit->current_directory)
        audit->data_directory = realpath(settings->directory ? settings->directory : ".", NULL);
    if (!audit->data_directory)
        audit->loss = (struct error){NOT_AUDITED, errno};
}

static void add(struct audit *audit, const char *base, const char *name)
{
    if (!audit->is_over && !error_is_set(audit->loss) && !name_set_add(&audit->listed, base, name))
        audit->loss = (struct error){NOT_AUDITED, errno};
}

void audit_add_file(struct audit *audit, const char *name)
{
    add(audit, audit->data_directory, name);
}

void audit_add_manifest(struct audit *audit, const char *name)
{
    struct stat status;
    if (audit->is_over)
        return;
    if (text_equals(name, "-")) {
        if (fstat(STDIN_FILENO, &status) == 0)
            audit->piped_manifest = file_id_of(&status);
        return;
    }
    add(audit, audit->current_directory, name);
    char *target = realpath(name, NULL);
    if (target)
        add(audit, audit->current_directory, target);
    free(target);
}

void audit_abandon(struct audit *audit)
{
    audit->loss = (struct error){.reason = NOT_AUDITED ", because a manifest was not read whole"};
}

bool audit_is_to_begin(const struct audit *audit)
{
    return !audit->is_over && audit->walk.root;
}

static bool is_part_of_this_run(const struct audit *audit, const char *path)
{
    struct stat status;
    return path_stat(audit->walk.base, path, &status, 0) &&
           (file_id_matches(audit->piped_manifest, &status) ||
            file_id_matches(audit->settings->outputs.redirect, &status));
}

enum pull audit_next(struct audit *audit, struct job *job)
{
    while (!audit->is_over && !error_is_set(audit->loss)) {
        const char *path;
        const enum pull pull = walk_next(&audit->walk, &path, job);
        if (!path)
            return pull;
        bool is_listed;
        if (!name_set_find(&audit->listed, audit->data_directory, path, &is_listed)) {
            audit->loss = (struct error){NOT_AUDITED, errno};
        } else if (!is_listed && !is_part_of_this_run(audit, path)) {
            job_init_notice(job, path, (struct notice){.kind = NOTICE_UNLISTED});
            return PULL_READY;
        }
    }
    if (audit->is_over)
        return PULL_END;
    audit->is_over = true;
    job_init_error(job, audit->settings->audit, audit->loss);
    return PULL_READY;
}

void audit_free(struct audit *audit)
{
    free(audit->current_directory);
    free(audit->data_directory);
    name_set_free(&audit->listed);
    walk_free(&audit->walk);
}
