#include "files/references.h"

#include "base/names.h"
#include "files/path.h"

#include <strings.h>

const char *tiled_kind_of_extension(const char *path)
{
    static const struct {
        const char *extension, *kind;
    } kinds[] = {
        {"tmx", "map"},     {"tmj", "map"},     {"tsx", "tileset"}, {"tsj", "tileset"},
        {"tx", "template"}, {"tj", "template"}, {"world", "world"}, {"tiled-project", "project"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!strcasecmp(path_extension(path), kinds[i].extension))
            return kinds[i].kind;
    return NULL;
}

bool has_tiled_extension(const char *path)
{
    return tiled_kind_of_extension(path) != NULL;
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
