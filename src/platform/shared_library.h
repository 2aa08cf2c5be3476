/* shared_library.h: loads a library on first use. Fonts and SVG pull in dozens of shared objects,
 * which would otherwise slow the start of every run. */
#pragma once

#include <stddef.h>

struct library_symbol {
    const char *name; /* NULL ends a list */
    void *address;    /* of the function pointer to fill */
};

/* Finds `symbols` in the library or in those it depends on. It stays loaded. Returns NULL, or else
 * what went wrong. Any thread may call this, any number of times. */
const char *shared_library_load(const char *soname, const struct library_symbol *symbols);
