/*
 * Optional libraries. Each is loaded when it is first needed, so that it costs other runs nothing:
 * linking even the smallest made a run on one small file 10% slower.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include <stdatomic.h>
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
    bool (*check)(void);          /* whether it will do, once its pointers are set; or null */
    atomic_bool is_tried;
    char failure[256];
};

/* The first call, on any thread, sets its pointers. Returns why it can't be used, or null. */
const char *library_load(struct library *library);

#endif
