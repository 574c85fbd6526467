/* Loading a library, and finding its functions. */
#include "base/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static void refuse(struct library *library, const char *cause, const char *more)
{
    (void)snprintf(library->failure, sizeof library->failure, "cannot load %s: %s%s", library->file,
                   cause, more);
}

void library_refuse_as_old(struct library *library)
{
    refuse(library, "it is older than ", library->least_version);
}

static void *find(void *handle, const char *name, const char *twin_suffix)
{
    char twin[64];
    void *address = twin_suffix && snprintf(twin, sizeof twin, "%s%s", name, twin_suffix) > 0
                        ? dlsym(handle, twin)
                        : NULL;
    return address ? address : dlsym(handle, name);
}

bool library_load(struct library *library)
{
    errno = 0;
    void *handle = dlopen(library->file, RTLD_LAZY);
    if (!handle) {
        /* Without memory, glibc 2.36's dlerror() returns garbage. */
        refuse(library, errno == ENOMEM ? strerror(ENOMEM) : dlerror(), "");
        return false;
    }
    for (const struct symbol *symbol = library->symbols; symbol->name; symbol++) {
        void *address = find(handle, symbol->name, library->twin_suffix);
        if (!address) {
            library_refuse_as_old(library);
            return false;
        }
        memcpy(symbol->pointer, &address, sizeof address);
    }
    return true;
}
