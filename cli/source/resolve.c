/* Finds the file that a listed name means. */
#include "source/resolve.h"

#include "base/array.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

/* Bits, tried in every combination. */
enum { CUT_BLANKS = 1, TURN_SLASHES = 2, EVERY_RESPELLING = 3 };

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

/* Returns the part of a listed name that is to be opened. Sets `refusal` if it must not be. */
static const char *place(const struct settings *settings, const char *listed, struct error *refusal)
{
    const char *name = listed;
    if (settings->strip_components > 0) {
        name += strspn(name, "/");
        for (uint64_t i = 0; i < settings->strip_components && *name; i++)
            name = next_component(name);
        if (*name == '\0') {
            *refusal = (struct error){.reason = "--strip-components leaves no name"};
            return listed;
        }
    }
    if (settings->directory && leaves_directory(name))
        *refusal = (struct error){.reason = "the name leads out of the --directory; drop its "
                                            "leading part with --strip-components"};
    return name;
}

/* Whether a listed name surely means no file. If the look-up fails, `error` says why. */
static bool is_absent(const struct settings *settings, const char *listed, struct error *error)
{
    struct error refusal = {0};
    struct stat status;
    const char *name = place(settings, listed, &refusal);
    if (refusal.reason)
        return true;
    if (path_stat(settings->directory_fd, name, &status, 0))
        return false;
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
        return true;
    *error = (struct error){.number = errno};
    return false;
}

static void respell(char *name, unsigned how)
{
    if (how & CUT_BLANKS)
        name[text_trimmed_length(name)] = '\0';
    while ((how & TURN_SLASHES) && (name = strchr(name, '\\')))
        *name = '/';
}

/* Returns another spelling that does name a file, or else `listed`. */
static const char *find_spelling(struct resolver *resolver, const char *listed, struct error *error)
{
    const struct settings *settings = resolver->settings;
    const size_t length = strlen(listed);
    const bool can_respell = text_trimmed_length(listed) < length || strchr(listed, '\\');
    if (settings->strict || !can_respell || !is_absent(settings, listed, error))
        return listed;

    char *spelling = array_reserve(resolver->spelling, &resolver->capacity, length + 1, 1);
    if (!spelling) {
        *error = (struct error){.number = errno};
        return listed;
    }
    resolver->spelling = spelling;
    for (unsigned how = 1; how <= EVERY_RESPELLING; how++) {
        stpcpy(spelling, listed);
        respell(spelling, how);
        if (!is_absent(settings, spelling, error))
            return spelling;
    }
    return listed;
}

void resolve_entry(struct resolver *resolver, struct job *job)
{
    struct request *request = &job->request;
    const char *spelling = find_spelling(resolver, job->name, &request->refusal);
    request->is_respelled = spelling != job->name && request->refusal.number == 0;
    const char *name = place(resolver->settings, spelling, &request->refusal);
    if (name != job->name)
        job_rename(job, name);
}

void resolver_free(struct resolver *resolver)
{
    free(resolver->spelling);
}
