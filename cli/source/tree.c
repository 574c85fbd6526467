/* Walks a directory for its sum. */
#include "source/tree.h"

#include <errno.h>
#include <fcntl.h>

static bool is_list(const struct tree *tree, const struct walk *walk)
{
    return tree->list && text_equals(path_base_name(walk->path), path_base_name(tree->list)) &&
           path_is_same_entry(walk->settings->directory, walk->path, tree->list);
}

static void add_files(const struct tree *tree, const char *root, const struct algorithm_list *list)
{
    struct source *source = tree->source;
    struct walk walk;
    walk_begin(&walk, source->settings, source->queue, root, WALK_RELATIVE);
    while (walk_next(&walk)) {
        struct job job = {.role = ROLE_IN_TREE};
        if (is_list(tree, &walk))
            continue;
        if (walk_has_file(&walk)) {
            job_init_sums(&job, walk.path, list, 0);
            walk_describe(&walk, &job);
        } else {
            job_init_notice(&job, walk.found);
        }
        if (tree->audit)
            audit_add(tree->audit, walk.path, AS_FILE | AS_LINK);
        source_add(source, &job);
    }
}

static struct error find_refusal(const struct settings *settings, const struct job *job)
{
    struct stat status;
    if (error_is_set(job->request.refusal))
        return job->request.refusal;
    if (!path_stat(settings->directory_fd, job->name, &status, 0))
        return (struct error){.number = errno};
    return (struct error){.number = S_ISDIR(status.st_mode) ? 0 : ENOTDIR};
}

void tree_add(const struct tree *tree, struct job *job)
{
    const struct settings *settings = tree->source->settings;
    job->kind = JOB_TREE;
    job->request.refusal = find_refusal(settings, job);
    struct algorithm_list list = {0};
    for (algorithm_set rest = job_algorithms(job); rest != 0;)
        list.items[list.count++] = algorithm_take(&rest);
    if (!error_is_set(job->request.refusal) && source_is_in_shard(settings, job->name))
        add_files(tree, job->name, &list);
    source_add(tree->source, job);
}
