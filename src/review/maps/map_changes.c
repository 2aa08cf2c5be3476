#include "review/maps/map_changes.h"

#include "files/path.h"
#include "map/summary.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The work on one pair of maps. */
struct search {
    struct arena *arena;
    struct map_changes *changes;
    const char *map_name;
    const struct map *maps[VERSION_COUNT];
    const struct tile_identities *identities;
    candidate_list objects[VERSION_COUNT];
};

/* An object, and the pair of layers that has it in one of its versions. */
struct held_object {
    const struct object *object;
    const struct pair *layers;
};

struct field {
    const char *name;
    bool differs;
};

static const void *thing_of(const struct pair *pair, enum version version)
{
    return pair->of[version] ? pair->of[version]->thing : NULL;
}

static const struct candidate *latest_of(const struct pair *pair)
{
    return pair->of[AFTER] ? pair->of[AFTER] : pair->of[BEFORE];
}

static struct change change_of(const struct search *search, const struct pair *pair)
{
    return (struct change){
        .kind = !pair->of[BEFORE]  ? CHANGE_ADDED
                : !pair->of[AFTER] ? CHANGE_REMOVED
                                   : CHANGE_EDITED,
        .place = {search->map_name, latest_of(pair)->label},
    };
}

static void note_fields(struct arena *arena, struct change *change, const struct field *fields,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].differs)
            ARENA_APPEND(arena, change->fields, fields[i].name);
}

static void keep_change(struct arena *arena, change_list *list, struct change change)
{
    if (change.kind != CHANGE_EDITED || change.fields.count)
        ARENA_APPEND(arena, *list, change);
}

/* NULL is as good as empty. */
static bool strings_differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

/* Tiled writes six digits in TMX, and many more in JSON. */
static double as_in_tmx(double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", value);
    return strtod(digits, NULL);
}

static bool numbers_differ(double a, double b)
{
    return a != b && a != as_in_tmx(b) && as_in_tmx(a) != b;
}

static bool points_differ(struct point a, struct point b)
{
    return numbers_differ(a.x, b.x) || numbers_differ(a.y, b.y);
}

static bool levels_differ(struct z_level a, struct z_level b)
{
    return a.given != b.given || a.value != b.value;
}

static bool outlines_differ(const struct object *a, const struct object *b)
{
    bool differ = a->point_count != b->point_count;
    for (size_t i = 0; !differ && i < a->point_count; i++)
        differ = points_differ(a->points[i], b->points[i]);
    return differ;
}

static bool styles_differ(const struct text *a, const struct text *b)
{
    return strings_differ(a->family, b->family) || a->pixel_size != b->pixel_size ||
           a->color != b->color || a->wrap != b->wrap || a->bold != b->bold ||
           a->italic != b->italic || a->underline != b->underline || a->strikeout != b->strikeout ||
           a->kerning != b->kerning || a->horizontal != b->horizontal || a->vertical != b->vertical;
}

static void note_object_fields(const struct search *search, struct change *change,
                               const struct held_object *before, const struct held_object *after)
{
    const struct object *a = before->object, *b = after->object;
    bool have_text = a->text && b->text;
    const struct field fields[] = {
        {"name", strings_differ(a->name, b->name)},
        {"class", strings_differ(a->class_name, b->class_name)},
        {"layer", before->layers != after->layers},
        {"x", numbers_differ(a->x, b->x)},
        {"y", numbers_differ(a->y, b->y)},
        {"width", numbers_differ(a->width, b->width)},
        {"height", numbers_differ(a->height, b->height)},
        {"rotation", numbers_differ(a->rotation, b->rotation)},
        {"visible", a->visible != b->visible},
        {"opacity", numbers_differ(a->opacity, b->opacity)},
        {"z", levels_differ(a->level, b->level)},
        {"tile", tile_identity(search->identities, BEFORE, a->tilesets, a->gid) !=
                     tile_identity(search->identities, AFTER, b->tilesets, b->gid)},
        {"shape", !a->gid && !b->gid && a->shape != b->shape},
        {"points", outlines_differ(a, b)},
        {"text", have_text && strings_differ(a->text->content, b->text->content)},
        {"font", have_text && styles_differ(a->text, b->text)},
    };
    note_fields(search->arena, change, fields, COUNT_OF(fields));
}

static void compare_objects(struct search *search)
{
    pair_list pairs = pair_up(search->arena, search->objects);
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        const struct held_object *latest = latest_of(pair)->thing;
        struct change change = change_of(search, pair);
        change.object = latest->object;
        if (change.kind == CHANGE_EDITED)
            note_object_fields(search, &change, thing_of(pair, BEFORE), latest);
        keep_change(search->arena, &search->changes->objects, change);
    }
}

/* An object that has lost or changed its id is known by its layer, name and position. */
static void list_objects(struct search *search, const struct pair *layers, size_t layer_number,
                         enum version version)
{
    struct arena *arena = search->arena;
    const struct layer *layer = thing_of(layers, version);
    for (size_t i = 0; layer && i < layer->object_count; i++) {
        const struct object *object = &layer->objects[i];
        struct held_object held = {object, layers};
        struct candidate candidate = {
            arena_copy(arena, &held, 1, sizeof held), latest_of(layers)->label, {NULL}};
        if (object->id) {
            candidate.keys[0] = arena_format(arena, "%zu %" PRId64, layer_number, object->id);
            candidate.keys[1] = strchr(candidate.keys[0], ' ');
        }
        candidate.keys[2] =
            arena_format(arena, "%a %a %zu %s", object->x, object->y, layer_number, object->name);
        if (!object->id)
            candidate.keys[3] = arena_format(arena, "%zu %s", layer_number, object->name);
        ARENA_APPEND(arena, search->objects[version], candidate);
    }
}

static const char *image_name(const struct layer *layer)
{
    return layer->image && !layer->image->data ? path_name(layer->image->path) : NULL;
}

static bool tints_differ(const double a[4], const double b[4])
{
    return a[0] != b[0] || a[1] != b[1] || a[2] != b[2] || a[3] != b[3];
}

static void note_layer_fields(struct arena *arena, struct change *change, const struct pair *pair)
{
    const struct layer *a = thing_of(pair, BEFORE), *b = thing_of(pair, AFTER);
    const struct field fields[] = {
        {"name", strings_differ(pair->of[BEFORE]->label, pair->of[AFTER]->label)},
        {"class", strings_differ(a->class_name, b->class_name)},
        {"visible", a->visible != b->visible},
        {"opacity", numbers_differ(a->opacity, b->opacity)},
        {"z", levels_differ(a->level, b->level)},
        {"offset", points_differ(a->offset, b->offset)},
        {"parallax", points_differ(a->parallax_lag, b->parallax_lag)},
        {"tint", tints_differ(a->tint, b->tint)},
        {"mode", a->mode != b->mode},
        {"color", a->color != b->color},
        {"draworder", a->sorted_by_y != b->sorted_by_y},
        {"image", strings_differ(image_name(a), image_name(b))},
        {"repeat", a->repeat_x != b->repeat_x || a->repeat_y != b->repeat_y},
    };
    note_fields(arena, change, fields, COUNT_OF(fields));
}

/* Layers without ids, as in old maps and bare grids, are at last paired in order. */
static candidate_list list_layers(struct arena *arena, const struct map *map)
{
    candidate_list list = {0};
    for (const struct layer *layer = map ? map->layers : NULL; layer; layer = layer->next) {
        const char *path = layer_path(arena, layer);
        const char *id = arena_format(arena, "%d %" PRId64, (int)layer->kind, layer->id);
        struct candidate candidate = {layer,
                                      path,
                                      {arena_format(arena, "%s %s", id, path),
                                       arena_format(arena, "%d %s", (int)layer->kind, path), id}};
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

static void compare_maps(struct search *search)
{
    struct arena *arena = search->arena;
    const struct map *const *maps = search->maps;
    search->identities = tile_identities_new(arena, maps);
    pair_list pairs = pair_up(arena, (candidate_list[]){list_layers(arena, maps[BEFORE]),
                                                        list_layers(arena, maps[AFTER])});
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        struct change change = change_of(search, pair);
        if (change.kind == CHANGE_EDITED)
            note_layer_fields(arena, &change, pair);
        keep_change(arena, &search->changes->layers, change);

        const struct layer *latest = latest_of(pair)->thing;
        struct layer_versions versions = {search->identities,
                                          {thing_of(pair, BEFORE), thing_of(pair, AFTER)},
                                          {maps[BEFORE], maps[AFTER]}};
        if (latest->kind == TILE_LAYER)
            ARENA_APPEND(arena, search->changes->tile_layers,
                         (struct tile_layer_pair){change.place, versions});
        list_objects(search, pair, i, BEFORE);
        list_objects(search, pair, i, AFTER);
    }
    compare_objects(search);
}

static bool has_members(const struct world *world)
{
    return world && strcmp(world->path, world->maps[0].map->path) != 0;
}

/* The last key pairs renamed members, and two lone maps whatever they are called. */
static candidate_list list_maps(struct arena *arena, const struct world *world)
{
    candidate_list list = {0};
    for (size_t i = 0; world && i < world->map_count; i++) {
        const struct placed_map *placed = &world->maps[i];
        const char *name = path_as_written(world->path, placed->map->path);
        const char *position =
            arena_format(arena, "%" PRId64 ",%" PRId64, placed->position.x, placed->position.y);
        struct candidate candidate = {
            placed->map,
            name,
            {arena_format(arena, "%s %s", position, name), name, path_name(name), position}};
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

struct map_changes map_changes_find(struct arena *arena,
                                    const struct world *const worlds[VERSION_COUNT])
{
    struct map_changes changes = {0};
    bool names_maps = has_members(worlds[BEFORE]) || has_members(worlds[AFTER]);
    pair_list pairs = pair_up(arena, (candidate_list[]){list_maps(arena, worlds[BEFORE]),
                                                        list_maps(arena, worlds[AFTER])});
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        compare_maps(&(struct search){
            .arena = arena,
            .changes = &changes,
            .map_name = names_maps ? latest_of(pair)->label : NULL,
            .maps = {thing_of(pair, BEFORE), thing_of(pair, AFTER)},
        });
    }
    return changes;
}

static void note_cell(void *found, struct position cell)
{
    (void)cell;
    *(bool *)found = true;
}

bool map_changes_has_edits(const struct map_changes *changes)
{
    bool found = changes->layers.count || changes->objects.count;
    for (size_t i = 0; !found && i < changes->tile_layers.count; i++)
        visit_changed_cells(&changes->tile_layers.items[i].versions, note_cell, &found);
    return found;
}
