#include "review/trees/causes.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "codec/format.h"
#include "files/file_source.h"
#include "files/locate.h"
#include "load/file_kind.h"

#include <stdlib.h>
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
        string_list paths = loader_known_files(operand->session->loader);
        for (size_t i = 0; i < paths.count; i++) {
            if (!strcmp(paths.items[i], operand->path) ||
                !file_differs(comparison->changes, paths.items[i]))
                continue;
            const char *path =
                file_changes_locate(arena, comparison->changes, version, paths.items[i]);
            if (wanted && has_image_extension(path) && !dictionary_get(wanted, path))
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
    string_list named = loader_known_files(later->loader);
    for (size_t i = 0; i < named.count; i++)
        if (file_differs(comparison->changes, named.items[i]) &&
            !strcmp(file_changes_locate(arena, comparison->changes, AFTER, named.items[i]), path))
            return true;
    return false;
}

bool comparison_load_map(const struct tree_comparison *comparison, enum version version,
                         const char *path, struct operand *operand, struct error *err)
{
    struct session_options options = comparison->options[version];
    options.load.keeps_details = false;
    options.load.warnings = NULL;
    options.scene.warnings = NULL;
    return operand_load_map(operand, session_new(&options, comparison->cache), path, err);
}

/* A map that cannot be drawn counts as different. */
static bool draw_differently(struct operand operands[VERSION_COUNT],
                             const struct diff_settings *settings)
{
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!operand_prepare(&operands[version], &operands[version], settings, IGNORE_ERROR))
            return true;
    struct pixel_changes pixels;
    if (!operands_compare(operands, settings, (struct comparison_extras){0}, &pixels, IGNORE_ERROR))
        return true;
    return pixels.differ || pixels.count;
}

/* What is tried with the earlier version of one file after another. */
struct trial {
    const struct tree_comparison *comparison;
    const struct operand *later;
    bool is_resized;
    struct rect shown; /* The later picture shows these pixels of the world. */
    /* Only a world that is tried one map at a time has these: what each member draws on. */
    struct rect *extents;
};

/* Returns the pixels of the world that a request shows. */
static struct rect area_shown(struct scene_request request)
{
    struct arena scratch = {0};
    const struct view *view = view_of_request(&scratch, &request, IGNORE_ERROR);
    struct rect area = {0};
    if (view)
        area = rect_moved(rect_transformed(view->window, view_to_flat(view)), view->canvas_corner.x,
                          view->canvas_corner.y);
    arena_free(&scratch);
    return area;
}

/* Returns those that some maps draw on, with the session's images. */
static struct rect extent_of(const struct session *session, const struct placed_map *maps,
                             size_t count)
{
    struct scene_request request = session_request(session);
    request.world = (struct world){.path = session->world->path, .maps = maps, .map_count = count};
    request.options.framing = (struct framing){.bounds = BOUNDS_CONTENT};
    request.options.isometric = false;
    return area_shown(request);
}

/* Makes the session of one member show the world's `area`, with all else that draws there. */
static void add_neighbours(struct arena *arena, const struct trial *trial, size_t member,
                           struct rect area, struct session *session)
{
    const struct world *whole = operand_world(trial->later);
    LIST(struct placed_map) maps = {0};
    for (size_t i = 0; i < whole->map_count; i++) {
        struct placed_map placed = whole->maps[i];
        if (i == member)
            placed.map = session->world->maps[0].map;
        if (i == member || rects_overlap(trial->extents[i], area))
            ARENA_APPEND(arena, maps, placed);
    }
    struct world world = {.path = whole->path, .maps = maps.items, .map_count = maps.count};
    session->world = arena_copy(arena, &world, 1, sizeof world);
    struct rect all = extent_of(session, maps.items, maps.count);
    session->options.framing =
        (struct framing){BOUNDS_CONTENT, .crop = rect_moved(area, -all.left, -all.top)};
    session->options.isometric = false;
}

/* The operands are two versions of one member. What its neighbours cover does not show. */
static bool differ_in_world(struct arena *arena, const struct trial *trial, size_t member,
                            struct operand operands[VERSION_COUNT])
{
    struct placed_map placed = operand_world(trial->later)->maps[member];
    struct grid later = placed.map->grid;
    placed.map = operand_world(&operands[BEFORE])->maps[0].map;
    if (trial->is_resized &&
        (placed.map->grid.columns != later.columns || placed.map->grid.rows != later.rows))
        return true;
    struct rect area =
        rect_union(trial->extents[member], extent_of(operands[BEFORE].session, &placed, 1));
    if (!trial->is_resized)
        area = rect_intersection(area, trial->shown);
    if (rect_is_empty(area))
        return false;
    for (enum version version = BEFORE; version <= AFTER; version++)
        add_neighbours(arena, trial, member, area, operands[version].session);
    return draw_differently(operands, &trial->comparison->settings);
}

/* Whether the picture changes when the earlier version of `path` is put back. `member` counts only
 * in a world that is tried one map at a time. */
static bool changes_picture(const struct trial *trial, size_t member, const char *path)
{
    struct arena scratch = {0};
    const struct tree_comparison *comparison = trial->comparison;
    struct tree_comparison swapped = *comparison;
    swapped.options[BEFORE].files = swapped_files_new(&scratch, comparison->trees[AFTER].files,
                                                      path, comparison->trees[BEFORE].files);
    const char *map =
        trial->extents ? operand_world(trial->later)->maps[member].map->path : trial->later->path;
    struct operand operands[VERSION_COUNT] = {{0}};
    bool changes = comparison_load_map(&swapped, AFTER, map, &operands[AFTER], IGNORE_ERROR) &&
                   names_file(&scratch, comparison, operands[AFTER].session, path);
    if (changes && comparison_load_map(&swapped, BEFORE, map, &operands[BEFORE], IGNORE_ERROR))
        changes = trial->extents ? differ_in_world(&scratch, trial, member, operands)
                                 : draw_differently(operands, &comparison->settings);
    operand_free(&operands[BEFORE]);
    operand_free(&operands[AFTER]);
    arena_free(&scratch);
    return changes;
}

/* A member that is among the causes is tried only in its own places, so that the work does not grow
 * with the square of the world's size. */
static bool is_cause(const struct trial *trial, const char *path)
{
    const struct session *session = trial->later->session;
    /* A pattern would not find a map that is put back, since its folder does not list it. */
    if (loader_pattern_folder(session->loader) && !file_exists(session->files, path))
        return true;
    if (!trial->extents)
        return changes_picture(trial, 0, path);
    const struct world *world = session->world;
    bool is_member = false;
    for (size_t i = 0; i < world->map_count; i++)
        is_member |= !strcmp(world->maps[i].map->path, path);
    for (size_t i = 0; i < world->map_count; i++) {
        bool is_tried = !is_member || !strcmp(world->maps[i].map->path, path);
        if (is_tried && changes_picture(trial, i, path))
            return true;
    }
    return false;
}

void causes_keep_drawn(const struct tree_comparison *comparison, const struct operand *later,
                       const struct pixel_changes *pixels, bool is_edited, string_list *causes)
{
    if (causes->count + is_edited < 2)
        return;
    struct trial trial = {comparison, later, .is_resized = pixels->resized};
    const struct world *world = operand_world(later);
    struct position size = pixels->size_after;
    if (world_has_own_file(world) && size.x * size.y > MAX_TRIAL_PIXELS / (int64_t)causes->count) {
        trial.shown = area_shown(later->request);
        trial.extents = allocate(world->map_count, sizeof *trial.extents);
        for (size_t i = 0; i < world->map_count; i++)
            trial.extents[i] = extent_of(later->session, &world->maps[i], 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < causes->count; i++)
        if (is_cause(&trial, causes->items[i]))
            causes->items[kept++] = causes->items[i];
    if (kept || is_edited)
        causes->count = kept;
    free(trial.extents);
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
    if (string_list_has(causes, operands[AFTER].path))
        return CAUSE_EDITED;
    const char *text = "";
    for (size_t i = 0; i < causes.count && i < CAUSES_NAMED; i++)
        text = arena_format(arena, "%s%s%s", text, i ? ", " : "",
                            describe_cause(arena, comparison, operands, causes.items[i]));
    if (causes.count > CAUSES_NAMED)
        text = arena_format(arena, "%s, and %zu more", text, causes.count - CAUSES_NAMED);
    return text;
}
