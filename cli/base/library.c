/* Loading a library, and finding its functions. */
#include "base/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void refuse(struct library *library, const char *cause, const char *more)
{
    (void)snprintf(library->failure, sizeof library->failure, "cannot load %s: %s%s", library->file,
                   cause, more);
}

static void *find(void *handle, const char *name, const char *twin_suffix)
{
    char twin[64];
    void *address = twin_suffix && snprintf(twin, sizeof twin, "%s%s", name, twin_suffix) > 0
                        ? dlsym(handle, twin)
                        : NULL;
    return address ? address : dlsym(handle, name);
}

static bool find_all(void *handle, const struct library *library)
{
    for (const struct symbol *symbol = library->symbols; symbol->name; symbol++) {
        void *address = find(handle, symbol->name, library->twin_suffix);
        if (!address)
            return false;
        memcpy(symbol->pointer, &address, sizeof address);
    }
    return true;
}

static void try_to_load(struct library *library)
{
    errno = 0;
    void *handle = dlopen(library->file, RTLD_LAZY);
    /* Without memory, glibc 2.36's dlerror() returns garbage. */
    if (!handle)
        refuse(library, errno == ENOMEM ? strerror(ENOMEM) : dlerror(), "");
    else if (!find_all(handle, library) || (library->check && !library->check()))
        refuse(library, "it is older than ", library->least_version);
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
