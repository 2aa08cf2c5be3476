#include "base/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool shared_library_load(const char *soname, const char *package,
                         const struct library_symbol *symbols, struct error *err)
{
    void *library = dlopen(soname, RTLD_LAZY);
    for (; library && symbols->name; symbols++) {
        void *function = dlsym(library, symbols->name);
        if (!function)
            break;
        memcpy(symbols->address, &function, sizeof function);
    }
    return !symbols->name ||
           FAIL(err, "%s is needed (Debian package %s): %s", soname, package, dlerror());
}
