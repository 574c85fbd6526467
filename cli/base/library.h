/*
 * Optional libraries. Each is loaded when it is first needed, so that it costs other runs nothing:
 * linking even the smallest made a run on one small file 10% slower.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

#define LIBRARY_TEXT(number) #number

/* The name to load. Homebrew's libraries are off the default path, so the build passes theirs. */
#ifdef __APPLE__
#define LIBRARY_FILE(directory, name, major) directory "/" name "." LIBRARY_TEXT(major) ".dylib"
#else
#define LIBRARY_FILE(directory, name, major) name ".so." LIBRARY_TEXT(major)
#endif

/* For a struct of pointers to a library's functions, and for its table of symbols. */
#define LIBRARY_POINTER(name) __typeof__(name) *(name);
#define LIBRARY_SYMBOL(pointers, name) {#name, &(pointers).name},

struct symbol {
    const char *name;
    void *pointer; /* to the function pointer to set */
};

struct library {
    const char *file;
    const char *least_version;
    const struct symbol *symbols; /* up to one with no name */
    const char *twin_suffix;      /* of symbols to prefer, or null */
    char failure[256];            /* empty if it is loaded */
};

/* Call it once, under pthread_once(). Returns whether it has set every pointer. */
bool library_load(struct library *library);

void library_refuse_as_old(struct library *library);

/* Why it can't be used, or null. */
static inline const char *library_failure(const struct library *library)
{
    return library->failure[0] ? library->failure : NULL;
}

#endif
