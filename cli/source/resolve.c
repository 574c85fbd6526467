/* Finds the file that a listed name means. */
#include "source/resolve.h"

#include "base/array.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

enum respelling { CUT_BLANKS = 1, TURN_SLASHES = 2, BOTH = CUT_BLANKS | TURN_SLASHES };

/* Skips a component, and the slashes after it. */
static const char *next_component(const char *path)
{
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool leaves_directory(const char *path)
{
    if (path[0] == '/')
        return true;
    for (size_t depth = 0; *path; path = next_component(path)) {
        const size_t length = strcspn(path, "/");
        const size_t dots = strspn(path, ".") == length ? length : 0;
        if (dots == 2 && depth == 0)
            return true;
        if (dots != 1)
            depth = dots == 2 ? depth - 1 : depth + 1;
    }
    return false;
}

static struct location place(const struct settings *settings, const char *listed)
{
    const char *name = listed;
    if (settings->strip_components > 0) {
        name += strspn(name, "/");
        for (uint64_t i = 0; i < settings->strip_components && *name; i++)
            name = next_component(name);
        if (*name == '\0')
            return (struct location){.name = listed,
                                     .error.reason = "--strip-components leaves no name"};
    }
    if (settings->directory && leaves_directory(name))
        return (struct location){.name = name,
                                 .error.reason = "the name leads out of the --directory; drop "
                                                 "its leading part with --strip-components"};
    return (struct location){.name = name};
}

/* If the look-up fails for another reason, the file is not absent, and the location has an error.
 */
static bool is_absent(const struct resolver *resolver, struct location *location)
{
    struct stat status;
    if (error_is_set(location->error))
        return true;
    if (path_stat(resolver->settings->directory_fd, location->name, &status, 0))
        return false;
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
        return true;
    location->error.number = errno;
    return false;
}

static void respell(char *name, enum respelling how)
{
    if (how & CUT_BLANKS)
        name[text_trimmed_length(name)] = '\0';
    while ((how & TURN_SLASHES) && (name = strchr(name, '\\')))
        *name = '/';
}

struct location resolve_name(struct resolver *resolver, const char *listed)
{
    struct location as_listed = place(resolver->settings, listed);
    const size_t length = strlen(listed);
    const bool can_respell = text_trimmed_length(listed) < length || strchr(listed, '\\');
    if (resolver->settings->strict || !can_respell || !is_absent(resolver, &as_listed))
        return as_listed;

    char *spelling = array_reserve(resolver->spelling, &resolver->capacity, length + 1, 1);
    if (!spelling) {
        as_listed.error.number = errno;
        return as_listed;
    }
    resolver->spelling = spelling;
    for (enum respelling how = CUT_BLANKS; how <= BOTH; how++) {
        stpcpy(spelling, listed);
        respell(spelling, how);
        struct location respelled = place(resolver->settings, spelling);
        if (!is_absent(resolver, &respelled)) {
            respelled.is_respelled = !error_is_set(respelled.error);
            return respelled;
        }
    }
    return as_listed;
}

void resolver_free(struct resolver *resolver)
{
    free(resolver->spelling);
}
