/* Matches the files under the operands with the entries of the manifest. */
#include "source/changes.h"

#include "base/memory.h"
#include "source/exclude.h"

#include <errno.h>
#include <stdlib.h>

static struct entry *entry_at(const struct changes *changes, size_t index)
{
    return changes->update->catalog.sorted.items[index];
}

static bool is_empty(struct entry_range range)
{
    return range.start == range.end;
}

static void mark_seen(struct changes *changes, struct entry_range range)
{
    for (size_t i = range.start; i < range.end; i++) {
        changes->unseen -= !entry_at(changes, i)->is_seen;
        entry_at(changes, i)->is_seen = true;
    }
}

/* With a part of the picture lost, nothing can be called gone, or new. */
static void give_up(struct changes *changes, struct job *job)
{
    job_init_error(job, changes->update->settings->update, (struct error){.number = ENOMEM});
    changes->update->scope_count = 0;
    changes->phase = GIVEN_ALL;
}

/* ---- Jobs. Their names last for the run, so they need no copies. */

static void init_file(struct job *job, const char *name, const struct digest *like,
                      enum hash_goal goal)
{
    job->kind = JOB_FILE;
    job->name = name;
    job->request.hash = (struct hash_request){goal, .expected.digest = *like};
    job->request.is_known_regular = true;
    job->request.refusal.reason = algorithm_load(like->algorithm);
}

static void init_listed(struct entry *entry, struct job *job)
{
    init_file(job, entry->name, &entry->digest, GOAL_VERIFY);
    job->request.entry = entry;
    job->request.stamp = entry->stamp;
    job->request.trusts_stamp = entry->stamp.is_set;
}

/* To be compared with the entry that it may have been, it is hashed as that one was. */
static void init_new(const struct changes *changes, const char *name, struct job *job)
{
    const struct entry *namesake =
        gone_namesake(&changes->update->gone, &(struct entry){.name = name});
    const struct digest plain = {.algorithm = changes->update->catalog.model.digest.algorithm};
    init_file(job, name, namesake ? &namesake->digest : &plain, namesake ? GOAL_VERIFY : GOAL_SUM);
}

/* ---- Files */

/* `path` starts with the current operand. Fails without memory. */
static bool set_key(struct changes *changes, const char *path)
{
    const char *rest = path + strnlen(path, changes->root_length);
    char *key = array_reserve(changes->key, &changes->key_capacity,
                              strlen(changes->root_key) + strlen(rest) + sizeof "./", 1);
    if (!key)
        return false;
    changes->key = key;
    stpcpy(stpcpy(stpcpy(key, changes->root_key), changes->root_key[0] ? "/" : "./"), rest);
    path_tidy(key);
    return true;
}

static bool take_new(struct changes *changes, const char *path, struct job *job)
{
    struct update *update = changes->update;
    /* Operands may overlap. With two hashes, no two names will ever be taken for one. */
    const uint64_t hashes[] = {hash_text(1, changes->key), hash_text(2, changes->key)};
    const bool may_repeat = update->settings->operand_count > 1 || update->settings->name_list;
    if (may_repeat && hash_set_has(&changes->new_keys, hashes[0]) &&
        hash_set_has(&changes->new_keys, hashes[1]))
        return true;
    if (may_repeat && !(hash_set_add(&changes->new_keys, hashes[0]) &&
                        hash_set_add(&changes->new_keys, hashes[1])))
        return false;

    const char *prefix = text_equals(changes->key, "-") ? "./" : changes->prefix;
    const char *name = prefix ? arena_join(&update->names, prefix, changes->key)
                              : arena_join(&update->names, path, "");
    if (name && changes->unseen == 0 && changes->new_count == 0) {
        init_new(changes, name, job);
        return true;
    }
    const char **names = array_reserve(changes->new_names, &changes->new_capacity,
                                       changes->new_count + 1, sizeof *names);
    changes->new_names = names ? names : changes->new_names;
    if (!name || !names)
        return false;
    names[changes->new_count++] = name;
    return true;
}

/* Fails without memory. It may give a job, or make some entries due. */
static bool take_file(struct changes *changes, const char *path, struct job *job)
{
    const struct update *update = changes->update;
    if (!set_key(changes, path))
        return false;
    const struct entry_range entries = catalog_find(&update->catalog, changes->key);
    const bool is_ours = store_owns(&update->store, update->settings, path);
    if (is_empty(entries))
        return is_ours || take_new(changes, path, job);
    if (!is_ours && !entry_at(changes, entries.start)->is_seen)
        changes->due = entries;
    mark_seen(changes, entries);
    return true;
}

/* What could not be listed is not known to be gone. */
static bool take_error(struct changes *changes, const char *path)
{
    if (!set_key(changes, path))
        return false;
    mark_seen(changes, catalog_find(&changes->update->catalog, changes->key));
    mark_seen(changes, catalog_find_under(&changes->update->catalog, changes->key));
    return true;
}

/* ---- Operands */

static struct entry_range find_at_or_under(const struct catalog *catalog, const char *key)
{
    const struct entry_range under = catalog_find_under(catalog, key);
    return is_empty(under) ? catalog_find(catalog, key) : under;
}

/* The manifest may name the operand from the root where the user does not, or the reverse. */
static const char *key_by_real_path(struct update *update, const char *operand, const char *key)
{
    char *real = path_real(update->settings->directory, operand);
    char *base = path_real(update->settings->directory, ".");
    const size_t length = base ? strlen(base) : 0;
    const char *relative = real && base && text_starts_with(real, base) && strchr("/", real[length])
                               ? real + length + (real[length] == '/')
                               : NULL;
    if (relative && !is_empty(find_at_or_under(&update->catalog, relative)))
        key = arena_join(&update->names, relative, "");
    else if (real && !is_empty(find_at_or_under(&update->catalog, real)))
        key = arena_join(&update->names, real, "");
    free(real);
    free(base);
    return key;
}

/* Finds how the manifest spells an operand, and notes its entries. Returns null without memory. */
static struct scope *add_scope(struct changes *changes, const char *name, bool is_directory)
{
    struct update *update = changes->update;
    const struct catalog *catalog = &update->catalog;
    struct scope *scopes = array_reserve(update->scopes, &update->scope_capacity,
                                         update->scope_count + 1, sizeof *scopes);
    update->scopes = scopes ? scopes : update->scopes;
    const char *operand = arena_join(&update->names, name, "");
    char *tidy = arena_join(&update->names, name, "");
    if (!scopes || !operand || !tidy)
        return NULL;
    path_tidy(tidy);
    const bool is_unlisted = catalog->sorted.count > 0 && is_empty(find_at_or_under(catalog, tidy));
    const char *key = is_unlisted && (is_directory || tidy[0] == '/')
                          ? key_by_real_path(update, operand, tidy)
                          : tidy;
    if (!key)
        return NULL;

    const struct entry_range range = find_at_or_under(catalog, key);
    const struct entry *first = is_empty(range) ? NULL : entry_at(changes, range.start);
    changes->root_key = key;
    changes->root_length = strlen(operand);
    changes->prefix = !first ? NULL : text_starts_with(first->name, "./") ? "./" : "";
    scopes[update->scope_count] =
        (struct scope){operand, key, range, .is_directory = first && !text_equals(first->key, key)};
    return &scopes[update->scope_count++];
}

/* Fails without memory. */
static bool take_operand(struct changes *changes, const char *name, struct job *job)
{
    const struct settings *settings = changes->update->settings;
    struct stat status = {0};
    const int error =
        text_equals(name, "-") || path_stat(settings->directory_fd, name, &status, 0) ? 0 : errno;
    const bool is_walked = S_ISDIR(status.st_mode) && settings->recursive;
    if (error != ENOENT && !is_walked && !S_ISREG(status.st_mode)) {
        job_init_error(
            job, name,
            error != 0 ? (struct error){.number = error}
                       : (struct error){
                             .reason = S_ISDIR(status.st_mode)
                                           ? "it is a directory; to read the files under it, use -r"
                                           : "only a regular file can have a stamp"});
        return true;
    }
    const struct scope *scope = add_scope(changes, name, is_walked);
    if (!scope)
        return false;
    changes->update->has_living_operand |= error == 0;
    if (error != 0 && is_empty(scope->range))
        job_init_error(job, name, (struct error){.number = error});
    if (is_walked && settings_name_no_operand(settings))
        changes->root_length = 0;
    if (is_walked)
        walk_begin(&changes->walk, settings_name_no_operand(settings) ? NULL : scope->operand);
    return !S_ISREG(status.st_mode) || take_file(changes, name, job);
}

/* One step, which may give a job. */
static enum pull find_files(struct changes *changes, bool may_wait, struct job *job)
{
    const char *name;
    bool has_memory = true;
    const enum pull walked = walk_next(&changes->walk, &name, job);
    if (walked == PULL_TO_LIST)
        return walked;
    if (walked == PULL_READY) {
        has_memory = name ? take_file(changes, name, job)
                          : job->notice.kind != NOTICE_ERROR || take_error(changes, job->name);
    } else {
        const enum pull pull = operands_next(&changes->operands, may_wait, &name, job);
        if (pull == PULL_WOULD_WAIT)
            return pull;
        changes->phase = pull == PULL_END ? FINDING_GONE : FINDING_FILES;
        has_memory = !name || take_operand(changes, name, job);
    }
    if (!has_memory) {
        job_clear(job);
        give_up(changes, job);
    }
    return PULL_READY;
}

/* ---- Entries that the walk did not meet */

/* Whether a walk of the operand would have given the entry's file, had it been there. */
static bool is_in_reach(struct changes *changes, const struct scope *scope,
                        const struct entry *entry, bool *has_memory)
{
    const char *rest = entry->key + strlen(scope->key);
    if (!scope->is_directory)
        return true;
    if (scope->key[0] == '\0' && (rest[0] == '/' || text_starts_with(rest, "../")))
        return false;
    const struct settings *settings = changes->update->settings;
    if (!settings->recursive || settings->exclude_count == 0)
        return settings->recursive;

    rest += rest[0] == '/';
    const char *root = settings_name_no_operand(settings) ? "" : scope->operand;
    char *path = array_reserve(changes->key, &changes->key_capacity,
                               strlen(root) + strlen(rest) + sizeof "//", 1);
    *has_memory = path != NULL;
    if (!path)
        return false;
    changes->key = path;
    char *start = stpcpy(stpcpy(path, root), !*root || text_ends_with(root, "/") ? "" : "/");
    stpcpy(start, rest);
    return !exclude_covers(settings, path, (size_t)(start - path));
}

/* A file that a walk passes over, such as a link, is still kept current. Fails without memory. */
static bool look_for(struct changes *changes, size_t index, struct job *job)
{
    const struct settings *settings = changes->update->settings;
    struct entry *entry = entry_at(changes, index);
    struct stat status;
    const bool exists = path_stat(settings->directory_fd, entry->name, &status, 0);
    if (!exists && errno != ENOENT && errno != ENOTDIR)
        job_init_error(job, entry->name, (struct error){.number = errno});
    else if (exists && S_ISREG(status.st_mode) && !settings->one_file_system)
        init_listed(entry, job);
    else
        entry->is_gone = !exists || S_ISDIR(status.st_mode);
    entry->is_seen = true;
    return !entry->is_gone || entry_list_add(&changes->update->gone.by_name.entries, entry);
}

static bool index_gone(struct changes *changes)
{
    struct gone *gone = &changes->update->gone;
    if (!gone_sort(gone))
        return false;
    for (size_t i = 0; i < changes->new_count; i++) {
        struct entry file = {.name = changes->new_names[i]};
        struct stat status;
        if (!gone_namesake(gone, &file) || !path_stat(changes->walk.base, file.name, &status, 0))
            continue;
        file.stamp = stamp_of(&status);
        gone_count_twin(gone, &file);
    }
    gone_share_twins(gone);
    return true;
}

static void find_gone(struct changes *changes, struct job *job)
{
    struct update *update = changes->update;
    bool has_memory = true;
    if (changes->scope == update->scope_count) {
        changes->phase = GIVING_NEW;
        has_memory = index_gone(changes);
    } else if (update->scopes[changes->scope].range.start + changes->looked ==
               update->scopes[changes->scope].range.end) {
        changes->scope++;
        changes->looked = 0;
    } else {
        struct scope *scope = &update->scopes[changes->scope];
        const size_t index = scope->range.start + changes->looked++;
        const bool is_reached = is_in_reach(changes, scope, entry_at(changes, index), &has_memory);
        scope->count += is_reached;
        if (is_reached && !entry_at(changes, index)->is_seen)
            has_memory = look_for(changes, index, job);
    }
    if (!has_memory)
        give_up(changes, job);
}

enum pull changes_next(struct changes *changes, bool may_wait, struct job *job)
{
    enum pull pull = PULL_READY;
    while (!job->name && pull == PULL_READY) {
        if (!is_empty(changes->due))
            init_listed(entry_at(changes, changes->due.start++), job);
        else if (changes->phase == FINDING_GONE)
            find_gone(changes, job);
        else if (changes->phase == GIVING_NEW && changes->new_given < changes->new_count)
            init_new(changes, changes->new_names[changes->new_given++], job);
        else if (changes->phase != FINDING_FILES)
            return PULL_END;
        else
            pull = find_files(changes, may_wait, job);
    }
    return pull;
}

void changes_init(struct changes *changes, struct update *update)
{
    const struct settings *settings = update->settings;
    *changes =
        (struct changes){update, .walk = {.settings = settings, .base = settings->directory_fd},
                         .unseen = update->catalog.sorted.count};
    operands_init(&changes->operands, settings);
}

void changes_free(struct changes *changes)
{
    operands_free(&changes->operands);
    walk_free(&changes->walk);
    hash_set_free(&changes->new_keys);
    free(changes->key);
    free(changes->new_names);
}
