/* Loading a library, and finding its functions. */
#include "base/library.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifdef LIBRARIES_LINKED

static const char *open_library(const struct library *library)
{
    (void)library;
    return NULL;
}

#else

static void *find(void *handle, const char *name, const char *suffix)
{
    char preferred[64];
    void *address = suffix && snprintf(preferred, sizeof preferred, "%s%s", name, suffix) > 0
                        ? dlsym(handle, preferred)
                        : NULL;
    return address ? address : dlsym(handle, name);
}

static bool find_all(void *handle, const struct library *library)
{
    for (size_t i = 0; library->names[i]; i++) {
        void *address = find(handle, library->names[i], library->preferred_suffix);
        if (!address)
            return false;
        memcpy((char *)library->functions + i * sizeof address, &address, sizeof address);
    }
    return true;
}

/* Returns why it failed, or null. */
static const char *open_library(const struct library *library)
{
    errno = 0;
    void *handle = dlopen(library->file, RTLD_LAZY);
    if (handle)
        return find_all(handle, library) ? NULL : "it is too old";
    if (errno == ENOMEM)
        exit_without_memory();
    const char *failure = dlerror();
    return failure ? failure : "it was not found";
}

#endif

static void try_to_load(struct library *library)
{
    const char *failure = open_library(library);
    if (!failure && library->set_up)
        failure = library->set_up();
    if (failure)
        (void)snprintf(library->failure, sizeof library->failure, "cannot load %s: %s",
                       library->file, failure);
}

const char *library_load(struct library *library)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!library->is_tried) {
        pthread_mutex_lock(&lock);
        if (!library->is_tried)
            try_to_load(library);
        library->is_tried = true;
        pthread_mutex_unlock(&lock);
    }
    return library->failure[0] ? library->failure : NULL;
}
