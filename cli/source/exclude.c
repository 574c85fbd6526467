/* Matching globs against names and paths. */
#include "source/exclude.h"

#include <fnmatch.h>

/* `./` at the start of a path or a glob makes no difference. */
static bool matches(const char *glob, const char *path, const char *base_name)
{
    const char *slash = strchr(glob, '/');
    if (!slash || slash[1] == '\0')
        return fnmatch(glob, base_name, 0) == 0;
    return fnmatch(glob, path, 0) == 0 ||
           fnmatch(path_without_dots(glob), path_without_dots(path), 0) == 0;
}

/* Only a glob that ends in a slash sees the slash that ends a directory's path. */
bool exclude_matches(const struct settings *settings, char *path, bool is_directory)
{
    if (settings->exclude_count == 0)
        return false;
    const char *base_name = path_base_name(path);
    char *const end = path + strlen(path);
    bool is_matched = false;
    for (size_t i = 0; i < settings->exclude_count && !is_matched; i++) {
        const char *glob = settings->excludes[i];
        stpcpy(end, is_directory && text_ends_with(glob, "/") ? "/" : "");
        is_matched = matches(glob, path, base_name);
    }
    *end = '\0';
    return is_matched;
}

bool exclude_covers(const struct settings *settings, char *path, size_t start)
{
    for (char *slash = path + start; (slash = strchr(slash, '/')); slash++) {
        const char after = slash[1];
        *slash = '\0';
        const bool is_matched = exclude_matches(settings, path, true);
        slash[0] = '/';
        slash[1] = after;
        if (is_matched)
            return true;
    }
    return exclude_matches(settings, path, false);
}
