/*
 * Optional libraries. Each is loaded when it is first needed, so that it costs other runs nothing:
 * linking even the smallest made a run on one small file 10% slower. A static program can't load
 * anything safely, so it is built with LIBRARIES_LINKED, and has the functions from the start.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

struct library {
    const char *const *names;     /* of its functions, up to a null */
    const char *file;             /* the name that the build found in it */
    const char *preferred_suffix; /* if a function's name with this suffix exists, that is used */
    const char *(*set_up)(
        void); /* once the functions are found. It returns any failure. Or null. */
    atomic_bool is_tried;
    char failure[256];
    void *functions; /* the pointers to set, one after another in the order of `names` */
};

/*
 * Defines `object`, which has a pointer for each function that the macro `EACH` lists, and a member
 * `library` to load them with. The remaining arguments set that member's fields. The object is
 * global, as a loaded library is, and only library_load() writes it.
 */
#define LIBRARY_POINTER(name) __typeof__(name) *(name);
#define LIBRARY_NAME(name) #name,
#ifdef LIBRARIES_LINKED
#define LIBRARY_ADDRESS(name) .name = (name),
#else
#define LIBRARY_ADDRESS(name)
#endif
#define LIBRARY_DEFINE(object, EACH, ...)                                                          \
    static struct {                                                                                \
        EACH(LIBRARY_POINTER)                                                                      \
        struct library library;                                                                    \
    }(object) = {EACH(LIBRARY_ADDRESS).library = {(const char *const[]){EACH(LIBRARY_NAME) NULL},  \
                                                  .functions = &(object), __VA_ARGS__}}

/* The first call, on any thread, finds its functions. Returns why it can't be used, or null. */
const char *library_load(struct library *library);

#endif
