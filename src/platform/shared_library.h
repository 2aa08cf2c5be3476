/* shared_library.h: loads a library on first use. Each shared object that the program is linked
 * with slows the start of every run, and fonts and SVG pull in dozens. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct library_symbol {
    const char *name; /* NULL ends a list */
    void *address;    /* of the function pointer to fill */
};

/* A user lists a library's functions in a macro that takes one of these. They declare a struct's
 * pointers, and give them their first values. */
#define LIBRARY_POINTER(name) __typeof__(name) *(name);
#define LIBRARY_POINTER_VALUE(name) .name = IF_LINKED(name),
/* Some libraries' names are macros, so this expands a name before quoting it. */
#define LIBRARY_SYMBOL(pointers, name) {LIBRARY_SYMBOL_NAME(name), &(pointers).name},
#define LIBRARY_SYMBOL_NAME(name) #name

#ifdef TMRENDER_LOADS_NO_LIBRARIES

/* Such a build is linked with the libraries that have such lists, and does without the others. */
enum { LOADS_LIBRARIES = 0 };
#define IF_LINKED(function) (function)
#define shared_library_load(soname, symbols)                                                       \
    ((void)(soname), (void)(symbols), "this build loads no libraries")
#define run_with_deadline(work, context, seconds) ((work)(context), true)

#else

enum { LOADS_LIBRARIES = 1 };
#define IF_LINKED(function) NULL

/* Finds `symbols` in the library or in those it depends on. It stays loaded. Returns NULL, or else
 * what went wrong. Any thread may call this, any number of times. */
const char *shared_library_load(const char *soname, const struct library_symbol *symbols);
/* Bounds a call into a library that offers no way to interrupt it. Runs `work` on a thread of its
 * own, and returns false if that takes more than `seconds`. The work then goes on at the lowest
 * priority until the process ends, so the caller must never touch or free anything that it uses. */
bool run_with_deadline(void *(*work)(void *context), void *context, int seconds);

#endif
