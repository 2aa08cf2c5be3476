#include "review/trees/causes.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "codec/format.h"
#include "files/locate.h"
#include "files/sources/redirected_files.h"
#include "load/file_kind.h"

#include <string.h>

enum { CAUSES_NAMED = 3 };

/* So many pixels may be drawn to find the causes of one map. */
#define MAX_TRIAL_PIXELS (INT64_C(1) << 30)

/* Returns the set of the images that the scenes have asked for, or NULL if one of them may link
 * others. */
static const struct dictionary *find_wanted_images(struct arena *arena,
                                                   const struct operand operands[VERSION_COUNT])
{
    struct dictionary *wanted = dictionary_new(arena);
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct session *session = operands[version].session;
        string_list paths =
            session ? image_store_wanted_paths(arena, session->images) : (string_list){0};
        for (size_t i = 0; i < paths.count; i++) {
            if (path_may_name_svg(paths.items[i]))
                return NULL;
            dictionary_add_key(wanted, paths.items[i]);
        }
    }
    return wanted;
}

string_list causes_find_possible(struct arena *arena, const struct tree_comparison *comparison,
                                 const struct operand operands[VERSION_COUNT])
{
    string_list causes = {0};
    struct dictionary *listed = dictionary_new(arena);
    const struct dictionary *wanted = find_wanted_images(arena, operands);
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct operand *operand = &operands[version];
        if (!operand->session)
            continue;
        size_t count;
        const char *const *paths = loader_known_files(operand->session->loader, &count);
        for (size_t i = 0; i < count; i++) {
            if (!strcmp(paths[i], operand->path) || !file_differs(comparison->changes, paths[i]))
                continue;
            const char *path = file_changes_locate(arena, comparison->changes, version, paths[i]);
            if (wanted && has_image_extension(path) && !dictionary_find(wanted, path, strlen(path)))
                continue;
            if (dictionary_add_key(listed, name_compose(arena, path)))
                ARENA_APPEND(arena, causes, arena_string(arena, path));
        }
    }
    return causes;
}

/* A file that has been removed counts, since a pattern or another spelling may have led to it. So
 * does one without whose change the map cannot be drawn. */
static bool changes_picture(const struct tree_comparison *comparison, const char *map,
                            const char *path)
{
    const struct file_source *later = comparison->trees[AFTER].files;
    if (!file_exists(later, path))
        return true;
    struct arena scratch = {0};
    const struct file_source *put_back =
        swapped_files_new(&scratch, later, path, comparison->trees[BEFORE].files);
    struct operand operands[VERSION_COUNT] = {{0}};
    struct error ignored;
    bool is_drawn = true;
    for (enum version version = BEFORE; is_drawn && version <= AFTER; version++) {
        struct session_options options = comparison->options[AFTER];
        options.files = version == BEFORE ? put_back : later;
        options.load.keeps_details = false;
        options.load.warnings = NULL;
        options.scene.warnings = NULL;
        struct operand *operand = &operands[version];
        is_drawn =
            operand_load_map(operand, session_new(&options, comparison->cache), map, &ignored);
        if (is_drawn)
            is_drawn = operand_prepare(operand, operand, &comparison->settings, &ignored);
    }
    struct pixel_changes pixels;
    if (is_drawn)
        is_drawn = operands_compare(operands, &comparison->settings, (struct progress){0}, &pixels,
                                    NULL, &ignored);
    operand_free(&operands[BEFORE]);
    operand_free(&operands[AFTER]);
    arena_free(&scratch);
    return !is_drawn || pixels.differ || pixels.count;
}

void causes_keep_drawn(const struct tree_comparison *comparison, const struct operand *later,
                       bool is_edited, string_list *causes)
{
    struct position size = row_source_size(playback_state(later->playback)->row_source);
    if (causes->count + is_edited < 2 ||
        size.x * size.y > MAX_TRIAL_PIXELS / (int64_t)causes->count)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < causes->count; i++)
        if (changes_picture(comparison, later->path, causes->items[i]))
            causes->items[kept++] = causes->items[i];
    if (kept || is_edited)
        causes->count = kept;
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

static bool has_file(struct arena *arena, const struct tree_comparison *comparison,
                     enum version version, const char *path)
{
    path = file_changes_locate(arena, comparison->changes, version, path);
    return file_has_type(comparison->trees[version].files, path, FOLLOW_LINK, FILE_REGULAR);
}

static const char *describe_cause(struct arena *arena, const struct tree_comparison *comparison,
                                  const struct operand *operands, const char *path)
{
    const char *event = "changed";
    enum version holder = AFTER;
    if (!has_file(arena, comparison, AFTER, path)) {
        event = "removed";
        holder = BEFORE;
    } else if (!has_file(arena, comparison, BEFORE, path)) {
        event = "added";
    }
    const char *kind = has_image_extension(path) ? "image" : NULL;
    if (is_atlas(arena, &operands[holder], path))
        kind = "atlas";
    if (!kind)
        kind = tiled_file_kind(comparison->trees[holder].files, path);
    return arena_format(arena, "%s %s %s", kind ? kind : "file", path, event);
}

const char *causes_describe(struct arena *arena, const struct tree_comparison *comparison,
                            const struct operand operands[VERSION_COUNT], string_list causes)
{
    for (size_t i = 0; i < causes.count; i++)
        if (!strcmp(causes.items[i], operands[AFTER].path))
            return CAUSE_EDITED;
    const char *text = "";
    for (size_t i = 0; i < causes.count && i < CAUSES_NAMED; i++)
        text = arena_format(arena, "%s%s%s", text, i ? ", " : "",
                            describe_cause(arena, comparison, operands, causes.items[i]));
    if (causes.count > CAUSES_NAMED)
        text = arena_format(arena, "%s, and %zu more", text, causes.count - CAUSES_NAMED);
    return text;
}
