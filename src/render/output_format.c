#include "render/output_format.h"

#include "base/names.h"
#include "files/path.h"

static const char *const *list_formats(struct arena *arena, bool by_extension)
{
    string_list names = {0};
    for (enum image_format format = 0; image_format_get(format)->encode; format++) {
        const struct format_spec *spec = image_format_get(format);
        const char *name = by_extension ? spec->extensions[0] : name_fold_case(arena, spec->name);
        ARENA_APPEND(arena, names, name);
    }
    ARENA_APPEND(arena, names, NULL);
    return names.items;
}

const char *const *output_format_names(struct arena *arena)
{
    return list_formats(arena, false);
}

/* A user who names such a file expects that format. Any other name gets a PNG, as it does from
 * tmxrasterizer. */
static bool promises_other_format(const char *extension)
{
    static const char *const extensions[] = {
        /* videos */
        "3gp", "avi", "flv", "gifv", "m4v", "mkv", "mng", "mov", "mp4", "mpeg", "mpg", "ogg", "ogv",
        "swf", "webm", "wmv",
        /* the documents of art programs */
        "afphoto", "ai", "clip", "kra", "ora", "pdn", "piskel", "procreate", "psb", "pxo", "pyxel",
        /* images that the table of formats does not know */
        "astc", "basis", "dng", "emf", "eps", "iff", "j2k", "jxr", "lbm", "pkm", "ps", "pvr", "raw",
        "sgi", "wmf",
        /* pages and archives */
        "7z", "bz2", "gz", "htm", "html", "mbtiles", "pmtiles", "rar", "tar", "tgz", "xz", "zip",
        "zst"};
    return image_format_of_extension(extension) ||
           name_is_among(extension, extensions, COUNT_OF(extensions));
}

bool output_format_of_path(const char *path, enum image_format *format, struct error *err)
{
    const char *extension = path_extension(path);
    if (image_format_find(extension, format) || !promises_other_format(extension))
        return true;
    struct arena scratch = {0};
    error_set(err, "%s: .%s files cannot be written; use %s", path, extension,
              name_alternatives(&scratch, list_formats(&scratch, true)));
    arena_free(&scratch);
    return false;
}
