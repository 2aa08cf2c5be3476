#include "assets/text/libraries.h"

#include "files/library.h"

struct font_api font_api = {SHAPING_FUNCTIONS(LIBRARY_POINTER_VALUE)
                                CATALOG_FUNCTIONS(LIBRARY_POINTER_VALUE)};

#define SYMBOL(name) LIBRARY_SYMBOL(font_api, name)

bool load_shaping_libraries(struct error *err)
{
    static const struct library_symbol symbols[] = {SHAPING_FUNCTIONS(SYMBOL){NULL, NULL}};
    return !LOADS_LIBRARIES || library_load("libraqm.so.0", "libraqm0", symbols, err);
}

bool load_catalog_library(struct error *err)
{
    static const struct library_symbol symbols[] = {CATALOG_FUNCTIONS(SYMBOL){NULL, NULL}};
    return !LOADS_LIBRARIES || library_load("libfontconfig.so.1", "libfontconfig1", symbols, err);
}
