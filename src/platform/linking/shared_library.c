#include "platform/shared_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

static bool find_symbols(void *library, const struct library_symbol *symbols)
{
    for (; symbols->name; symbols++) {
        void *function = dlsym(library, symbols->name);
        if (!function)
            return false;
        /* Another thread may be calling through a pointer that is already set. */
        if (memcmp(symbols->address, &function, sizeof function) != 0)
            memcpy(symbols->address, &function, sizeof function);
    }
    return true;
}

const char *shared_library_load(const char *soname, const struct library_symbol *symbols)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *library = dlopen(soname, RTLD_LAZY);
    const char *failure = library && find_symbols(library, symbols) ? NULL : dlerror();
    pthread_mutex_unlock(&lock);
    return failure;
}
