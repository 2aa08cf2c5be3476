#include "files/references.h"

#include "base/names.h"
#include "files/path.h"

bool has_tiled_extension(const char *path)
{
    static const char *const extensions[] = {"tmx", "tmj", "tsx",   "tsj",
                                             "tx",  "tj",  "world", "tiled-project"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

bool has_generic_extension(const char *path)
{
    static const char *const extensions[] = {"json", "xml", "js"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

bool may_be_tiled_file(const char *path)
{
    return has_tiled_extension(path) || has_generic_extension(path);
}
