#include "review/trees/causes.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "codec/format.h"
#include "files/locate.h"
#include "files/sources/redirected_files.h"
#include "load/file_kind.h"

#include <string.h>

enum { CAUSES_NAMED = 3 };

/* If trying all its causes would draw more than this, a world is tried one map at a time. */
#define MAX_TRIAL_PIXELS (INT64_C(1) << 28)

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

static bool names_file(struct arena *arena, const struct tree_comparison *comparison,
                       const struct session *later, const char *path)
{
    size_t count;
    const char *const *named = loader_known_files(later->loader, &count);
    for (size_t i = 0; i < count; i++)
        if (file_differs(comparison->changes, named[i]) &&
            !strcmp(file_changes_locate(arena, comparison->changes, AFTER, named[i]), path))
            return true;
    return false;
}

static bool load_quietly(const struct tree_comparison *comparison, const struct file_source *files,
                         const char *map, struct operand *operand)
{
    struct session_options options = comparison->options[AFTER];
    options.files = files;
    options.load.keeps_details = false;
    options.load.warnings = NULL;
    options.scene.warnings = NULL;
    struct error ignored;
    return operand_load_map(operand, session_new(&options, comparison->cache), map, &ignored);
}

/* A map that cannot be drawn counts as different. */
static bool draw_differently(struct operand operands[VERSION_COUNT],
                             const struct diff_settings *settings)
{
    struct error ignored;
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!operand_prepare(&operands[version], &operands[version], settings, &ignored))
            return true;
    struct pixel_changes pixels;
    if (!operands_compare(operands, settings, (struct progress){0}, &pixels, NULL, &ignored))
        return true;
    return pixels.differ || pixels.count;
}

/* Whether the later version of `map` changes when the earlier version of `path` is put back. */
static bool changes_map(const struct tree_comparison *comparison, const char *map, const char *path)
{
    struct arena scratch = {0};
    const struct file_source *later = comparison->trees[AFTER].files;
    const struct file_source *put_back =
        swapped_files_new(&scratch, later, path, comparison->trees[BEFORE].files);
    struct operand operands[VERSION_COUNT] = {{0}};
    bool changes = false;
    if (load_quietly(comparison, later, map, &operands[AFTER]) &&
        names_file(&scratch, comparison, operands[AFTER].session, path))
        changes = !load_quietly(comparison, put_back, map, &operands[BEFORE]) ||
                  draw_differently(operands, &comparison->settings);
    operand_free(&operands[BEFORE]);
    operand_free(&operands[AFTER]);
    arena_free(&scratch);
    return changes;
}

/* A map that is among the causes is tried alone, so that the work does not grow with the square of
 * the world's size. */
static bool changes_some_member(const struct tree_comparison *comparison, const struct world *world,
                                const char *path)
{
    for (size_t i = 0; i < world->map_count; i++)
        if (!strcmp(world->maps[i].map->path, path))
            return changes_map(comparison, path, path);
    for (size_t i = 0; i < world->map_count; i++)
        if (changes_map(comparison, world->maps[i].map->path, path))
            return true;
    return false;
}

static bool is_cause(const struct tree_comparison *comparison, const struct operand *later,
                     const char *path, bool is_large)
{
    /* A pattern would not find a map that is put back, since its folder does not list it. */
    bool has_patterns = loader_pattern_folder(later->session->loader);
    if (has_patterns && !file_exists(later->session->files, path))
        return true;
    if (is_large && world_has_own_file(operand_world(later)))
        return changes_some_member(comparison, operand_world(later), path);
    return changes_map(comparison, later->path, path);
}

void causes_keep_drawn(const struct tree_comparison *comparison, const struct operand *later,
                       bool is_edited, string_list *causes)
{
    if (causes->count + is_edited < 2)
        return;
    struct position size = row_source_size(playback_state(later->playback)->row_source);
    bool is_large = size.x * size.y > MAX_TRIAL_PIXELS / (int64_t)causes->count;
    size_t kept = 0;
    for (size_t i = 0; i < causes->count; i++)
        if (is_cause(comparison, later, causes->items[i], is_large))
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
