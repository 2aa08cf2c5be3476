/* library.h: loads an optional library, and says how to get one that is missing. */
#pragma once

#include "base/error.h"
#include "platform/shared_library.h"

/* The error names the Debian `package` that provides the library. */
static inline bool library_load(const char *soname, const char *package,
                                const struct library_symbol *symbols, struct error *err)
{
    const char *failure = shared_library_load(soname, symbols);
    return !failure || FAIL(err, "%s is needed (Debian package %s): %s", soname, package, failure);
}
