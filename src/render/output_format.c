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

bool output_format_of_path(const char *path, enum image_format *format, struct error *err)
{
    const char *extension = path_extension(path);
    if (image_format_find(extension, format) || !image_format_is_foreign(extension))
        return true;
    struct arena scratch = {0};
    error_set(err, "%s: .%s images cannot be written; use %s", path, extension,
              name_alternatives(&scratch, list_formats(&scratch, true)));
    arena_free(&scratch);
    return false;
}
