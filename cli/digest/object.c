/* The names of objects in buckets. */
#include "digest/object.h"

#include "base/text.h"

bool object_is_folder(const char *name, const struct object *object)
{
    const size_t length = text_trimmed_length(name); /* an editor may have added blanks */
    if (name[0] != '\0' && !(length > 0 && name[length - 1] == '/') &&
        !text_ends_with(name, "_$folder$"))
        return false;
    const struct digest *digest = &object->digest;
    if (object->has_size || !digest->algorithm)
        return object->size == 0;
    return digest->algorithm->is_crc && digest->parts == 0 && digest_to_crc(digest) == 0;
}

const char *object_without_bucket(const char *name)
{
    if (!text_starts_with(name, "gs://") && !text_starts_with(name, "s3://"))
        return name;
    name += strlen("gs://");
    name += strcspn(name, "/");
    return name + (*name == '/');
}
