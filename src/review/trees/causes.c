#include "review/trees/causes.h"

#include "base/dictionary.h"
#include "base/text.h"
#include "files/locate.h"
#include "load/file_kind.h"

#include <string.h>

enum { CAUSES_NAMED = 3 };

static bool is_renamed(const struct operand operands[VERSION_COUNT])
{
    const char *before = operands[BEFORE].path, *after = operands[AFTER].path;
    return before && after && strcmp(before, after) != 0;
}

string_list causes_find(struct arena *arena, struct file_changes *changes,
                        const struct operand operands[VERSION_COUNT])
{
    string_list causes = {0};
    struct dictionary *listed = dictionary_new(arena);
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct operand *operand = &operands[version];
        if (!operand->session)
            continue;
        size_t count;
        const char *const *paths = loader_known_files(operand->session->loader, &count);
        for (size_t i = 0; i < count; i++) {
            if (is_renamed(operands) && !strcmp(paths[i], operand->path))
                continue;
            if (!file_differs(changes, paths[i]))
                continue;
            const char *path = file_locate(arena, operand->session->files, paths[i]);
            if (dictionary_add_key(listed, path))
                ARENA_APPEND(arena, causes, arena_string(arena, path));
        }
    }
    string_list_sort(&causes);
    return causes;
}

static bool is_atlas(struct arena *arena, const struct operand *operand, const char *path)
{
    const struct world *world = operand_world(operand);
    for (size_t i = 0; world && i < world->map_count; i++) {
        const struct tileset_list *tilesets = &world->maps[i].map->tilesets;
        for (size_t j = 0; j < tilesets->count; j++) {
            const struct image_reference *atlas = tilesets->entries[j].tileset->atlas;
            if (atlas && !strcmp(file_locate(arena, operand->session->files, atlas->path), path))
                return true;
        }
    }
    return false;
}

static const char *describe_cause(struct arena *arena, const struct tree *trees,
                                  const struct operand *operands, const char *path)
{
    const char *event = "changed";
    enum version holder = AFTER;
    if (!file_locate_readable(arena, trees[AFTER].files, path)) {
        event = "removed";
        holder = BEFORE;
    } else if (!file_locate_readable(arena, trees[BEFORE].files, path)) {
        event = "added";
    }
    const char *kind = has_image_extension(path) ? "image" : NULL;
    if (is_atlas(arena, &operands[holder], path))
        kind = "atlas";
    if (!kind)
        kind = tiled_file_kind(trees[holder].files, path);
    return arena_format(arena, "%s %s %s", kind ? kind : "file", path, event);
}

const char *causes_describe(struct arena *arena, const struct tree trees[VERSION_COUNT],
                            const struct operand operands[VERSION_COUNT], string_list causes)
{
    for (size_t i = 0; i < causes.count; i++)
        if (!strcmp(causes.items[i], operands[AFTER].path))
            return CAUSE_EDITED;
    const char *text = "";
    for (size_t i = 0; i < causes.count && i < CAUSES_NAMED; i++)
        text = arena_format(arena, "%s%s%s", text, i ? ", " : "",
                            describe_cause(arena, trees, operands, causes.items[i]));
    if (causes.count > CAUSES_NAMED)
        text = arena_format(arena, "%s, and %zu more", text, causes.count - CAUSES_NAMED);
    return text;
}
