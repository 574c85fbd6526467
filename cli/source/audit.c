/* The names that were listed, and the walk that looks for others. */
#include "source/audit.h"

#include "source/own_files.h"

#include <stdlib.h>
#include <unistd.h>

void audit_add(struct audit *audit, const char *name)
{
    const struct key key = names_key(&audit->names, name);
    if (names_find(&audit->names, &audit->listed, key))
        return;
    struct key *copy = arena_take(&audit->names.arena, sizeof *copy);
    *copy = (struct key){key.directory, arena_join(&audit->names.arena, path_base_name(name), "")};
    names_add(&audit->names, &audit->listed, copy);
}

/* Its path starts from the current directory, not from -C's, and may end in a link. */
void audit_add_manifest(struct audit *audit, const char *path)
{
    struct stat status;
    if (text_equals(path, "-") && fstat(STDIN_FILENO, &status) == 0)
        audit->piped_manifest = file_id_of(&status);
    char *directory = text_equals(path, "-") ? NULL : path_real(NULL, ".");
    char *target = directory ? path_real(NULL, path) : NULL;
    if (target) {
        char *absolute = path[0] == '/' ? xstrdup(path) : path_join(directory, path);
        audit_add(audit, target);
        audit_add(audit, absolute);
        free(absolute);
    }
    free(target);
    free(directory);
}

static bool is_unlisted(struct audit *audit, const char *path)
{
    const struct settings *settings = audit->source->settings;
    return !names_find(&audit->names, &audit->listed, names_key(&audit->names, path)) &&
           !path_leads_to(settings->directory_fd, path, audit->piped_manifest) &&
           !own_path_is_left_out(settings, path);
}

static void take_walked(void *context, struct verdict found)
{
    struct audit *audit = context;
    /* A link that a manifest names has been verified, and so was not passed over. */
    if (found.outcome == OUTCOME_LINK && !is_unlisted(audit, found.name))
        found.outcome = OUTCOME_SKIPPED;
    if (found.outcome == OUTCOME_NONE && is_unlisted(audit, found.name))
        found.outcome = OUTCOME_UNLISTED;
    if (found.outcome != OUTCOME_NONE)
        source_add_notice(audit->source, found);
}

/* The walk begins after the last entry, as a stream's writer may still be making files. */
void audit_run(struct audit *audit, const char *root)
{
    if (source_drain(audit->source))
        walk_tree(audit->source->settings, audit->source->queue, root, take_walked, audit);
}

void audit_free(struct audit *audit)
{
    names_free(&audit->names);
    table_free(&audit->listed);
}
