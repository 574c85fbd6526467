/*
 * The source for two directories. Both walks are in the same order, so they are merged: a name that
 * both have becomes a pair of jobs, and any other a notice. Nothing is kept of the names before it.
 */
#include "source/aliases.h"
#include "source/own_files.h"
#include "source/source.h"

#include <stdlib.h>

struct pairs {
    struct source *source;
    struct walk original;
    struct walk copy;
    bool has_file;
};

/* Moves to the next file, link or error. */
static void advance(struct pairs *pairs, struct walk *walk)
{
    while (walk_next(walk) && !walk_has_file(walk) && walk->found.outcome != OUTCOME_ERROR)
        source_add_notice(pairs->source, walk->found);
    pairs->has_file |= walk->path != NULL;
}

static const char *key_of(const struct walk *walk)
{
    return walk->path + walk->hidden;
}

static bool lies_at_or_under(const char *key, const char *place)
{
    const bool is_directory = place[0] == '\0' || text_ends_with(place, "/");
    return is_directory ? text_starts_with(key, place) : text_equals(key, place);
}

/*
 * Reports what one walk could not read, and skips what the other has in the same place. That can't
 * be compared, but neither is it known to be missing or extra.
 */
static void take_error(struct pairs *pairs, struct walk *walk, struct walk *other)
{
    source_add_notice(pairs->source, walk->found);
    for (; other->path && lies_at_or_under(key_of(other), key_of(walk)); advance(pairs, other)) {
        if (!walk_has_file(other))
            source_add_notice(pairs->source, other->found);
    }
    advance(pairs, walk);
}

static void take_single(struct pairs *pairs, struct walk *walk)
{
    const struct settings *settings = walk->settings;
    char *path = path_join(settings->against, key_of(walk));
    const struct verdict missing = {OUTCOME_MISSING, walk->found.name, .path = path,
                                    .cause.reason = "the copy has no such file"};
    const struct verdict extra = {OUTCOME_UNLISTED, walk->found.name, .path = path};
    if (walk->found.outcome == OUTCOME_LINK || !own_path_is_left_out(settings, walk->path))
        source_add_notice(pairs->source, walk == &pairs->original ? missing : extra);
    free(path);
    advance(pairs, walk);
}

static void add_file(struct pairs *pairs, const struct walk *walk, enum job_role role)
{
    struct job job = {.role = role};
    job_init_sums(&job, walk->path, &walk->settings->algorithms, 0);
    walk_describe(walk, &job);
    source_add(pairs->source, &job);
}

static void take_pair(struct pairs *pairs)
{
    const struct walk *copy = &pairs->copy;
    struct verdict notice = {OUTCOME_MISMATCHED, copy->found.name, .path = copy->path};
    const struct error alias = alias_check_paths(&pairs->original, copy);
    if (error_is_set(alias)) {
        notice.outcome = OUTCOME_UNVERIFIABLE;
        notice.cause = alias;
        source_add_notice(pairs->source, notice);
    } else if (copy->found.outcome != pairs->original.found.outcome) {
        notice.cause.reason = copy->found.outcome == OUTCOME_LINK
                                  ? "it is a symbolic link, and the original is not"
                                  : "it is not a symbolic link, and the original is";
        source_add_notice(pairs->source, notice);
    } else {
        add_file(pairs, &pairs->original, ROLE_ORIGINAL);
        add_file(pairs, copy, ROLE_COPY);
    }
    advance(pairs, &pairs->original);
    advance(pairs, &pairs->copy);
}

void pairs_run(struct source *source)
{
    const struct settings *settings = source->settings;
    struct pairs pairs = {.source = source};
    struct walk *original = &pairs.original;
    struct walk *copy = &pairs.copy;
    walk_begin(original, settings, source->queue, settings->operands[0], WALK_RELATIVE);
    walk_begin(copy, settings, source->queue, settings->against, WALK_RELATIVE);
    advance(&pairs, original);
    advance(&pairs, copy);
    while (original->path || copy->path) {
        const int order = !copy->path       ? -1
                          : !original->path ? 1
                                            : strcmp(key_of(original), key_of(copy));
        if (order <= 0 && !walk_has_file(original))
            take_error(&pairs, original, copy);
        else if (order >= 0 && !walk_has_file(copy))
            take_error(&pairs, copy, original);
        else if (order != 0)
            take_single(&pairs, order < 0 ? original : copy);
        else
            take_pair(&pairs);
    }
    struct verdict end = {OUTCOME_LIST_END, .name = settings->operands[0]};
    if (!pairs.has_file)
        end = (struct verdict){OUTCOME_BAD_LIST, end.name,
                               .cause.reason =
                                   "neither directory has a file, so nothing was verified"};
    source_add_notice(source, end);
}
