/* shared_library.h: loads a library on first use. Fonts and SVG pull in dozens of shared objects,
 * which would otherwise slow the start of every run. */
#pragma once

#include <stddef.h>

struct library_symbol {
    const char *name; /* NULL ends a list */
    void *address;    /* of the function pointer to fill */
};

#ifdef TMRENDER_LOADS_NO_LIBRARIES

/* Such a build is linked with the font libraries, and does without the others. */
enum { LOADS_LIBRARIES = 0 };
#define IF_LINKED(function) (function)

static inline const char *shared_library_load(const char *soname,
                                              const struct library_symbol *symbols)
{
    (void)soname;
    (void)symbols;
    return "this build loads no libraries";
}

#else

enum { LOADS_LIBRARIES = 1 };
#define IF_LINKED(function) NULL

/* Finds `symbols` in the library or in those it depends on. It stays loaded. Returns NULL, or else
 * what went wrong. Any thread may call this, any number of times. */
const char *shared_library_load(const char *soname, const struct library_symbol *symbols);

#endif
