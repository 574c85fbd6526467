/* Looks names up in the file system. */
#include "names/disk.h"

#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>

static struct disk *disk_of(struct finder *finder)
{
    return (struct disk *)finder;
}

static bool lacks(struct finder *finder, const char *name, struct error *error)
{
    struct stat status;
    if (path_stat(disk_of(finder)->base, name, &status, AT_SYMLINK_NOFOLLOW))
        return false;
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
        return true;
    *error = (struct error){.number = errno};
    return false;
}

static struct resolution find(struct finder *finder, const char *name, bool is_key)
{
    (void)is_key;
    struct disk *disk = disk_of(finder);
    struct resolution found = {.name = name};
    found.is_absent = lacks(finder, name, &found.refusal);
    const char *form = found.is_absent && !text_is_ascii(name) && !unicode_load()
                           ? forms_find(&disk->forms, disk->base, name, &found.refusal)
                           : NULL;
    if (form && !lacks(finder, form, &found.refusal))
        return (struct resolution){form, .is_respelled = true};
    return found;
}

/* A name that is there but can't be followed, as a broken link can't, has no size to compare. */
static bool may_be_file(struct finder *finder, const char *name, const struct object *object,
                        struct file_id list)
{
    struct stat status;
    if (!path_stat(disk_of(finder)->base, name, &status, 0))
        return !object->has_size && !lacks(finder, name, &(struct error){0});
    return !S_ISDIR(status.st_mode) && !file_id_matches(list, &status) &&
           (!object->has_size || object->size == (uint64_t)status.st_size);
}

static enum claim_result add_claim(struct finder *finder, const char *name, bool is_key,
                                   struct claim claim)
{
    (void)is_key;
    return claims_add(&disk_of(finder)->claims, name, claim, finder->keeps_all_claims);
}

static struct claim find_claims(struct finder *finder, const char *name)
{
    return claims_on(&disk_of(finder)->claims, name);
}

struct disk disk_at(int base, const char *base_path)
{
    return (struct disk){{lacks, find, may_be_file, add_claim, find_claims, .is_file_system = true},
                         base,
                         .claims.names = {base, .base_path = base_path}};
}

void disk_free(struct disk *disk)
{
    claims_free(&disk->claims);
    forms_free(&disk->forms);
}
