#include "review/maps/map_changes.h"

#include "base/text.h"
#include "files/path.h"
#include "map/details.h"

#include <inttypes.h>

/* The work on one pair of maps. */
struct map_search {
    struct change_log log; /* Its owner is the map's name in a world, and else NULL. */
    struct map_changes *changes;
    const struct map *maps[VERSION_COUNT];
    const struct tile_identities *identities;
    candidate_list objects[VERSION_COUNT];
};

/* An object, and the pair of layers that has it in one of its versions. */
struct listed_object {
    const struct object *object;
    const struct pair *layers;
    size_t layer_number; /* It is that pair's place among all the pairs. */
    uint64_t tile;       /* It is from tile_identity(). */
};

static bool has_both_maps(const struct map_search *search)
{
    return search->maps[BEFORE] && search->maps[AFTER];
}

static struct change change_of(const struct map_search *search, const struct pair *pair)
{
    struct change change = {
        .kind = CHANGE_EDITED,
        .place = {search->log.owner, pair_latest(pair)->label},
        .subject = {.map = search->maps[pair_latest_version(pair)]},
    };
    if (!pair->of[BEFORE])
        change.kind = CHANGE_ADDED;
    else if (!pair->of[AFTER])
        change.kind = CHANGE_REMOVED;
    change.subject.is_unpaired = change.kind != CHANGE_EDITED;
    return change;
}

static void keep_change(struct arena *arena, change_list *list, struct change change)
{
    if (change.kind != CHANGE_EDITED || change.fields.count)
        ARENA_APPEND(arena, *list, change);
}

static struct change_log log_of(const struct map_search *search, const struct change *change)
{
    struct arena *arena = search->log.arena;
    struct change_log log =
        log_within(search->log, arena_format(arena, "layer '%s'", change->place.layer));
    log.subject = change->subject;
    return log.subject.object ? log_within(log, object_title(arena, log.subject.object)) : log;
}

/* Fields. They come from the model, so they take in what a layer gets from its groups. */

struct field {
    const char *name;
    bool differs;
};

static void note_fields(struct arena *arena, struct change *change, const struct field *fields,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].differs)
            ARENA_APPEND(arena, change->fields, fields[i].name);
}

/* NULL counts as empty. */
static bool strings_differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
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

static void note_object_fields(struct arena *arena, struct change *change, const struct object *a,
                               const struct object *b, bool layer_differs, bool tile_differs)
{
    bool have_text = a->text && b->text;
    const struct field fields[] = {
        {"name", strings_differ(a->name, b->name)},
        {"class", strings_differ(a->class_name, b->class_name)},
        {"layer", layer_differs},
        {"x", numbers_differ(a->x, b->x)},
        {"y", numbers_differ(a->y, b->y)},
        {"width", numbers_differ(a->width, b->width)},
        {"height", numbers_differ(a->height, b->height)},
        {"rotation", numbers_differ(a->rotation, b->rotation)},
        {"visible", a->visible != b->visible},
        {"opacity", numbers_differ(a->opacity, b->opacity)},
        {"z", levels_differ(a->level, b->level)},
        {"tile", tile_differs},
        {"shape", !a->gid && !b->gid && a->shape != b->shape},
        {"points", outlines_differ(a, b)},
        {"text", have_text && strings_differ(a->text->content, b->text->content)},
        {"font", have_text && styles_differ(a->text, b->text)},
    };
    note_fields(arena, change, fields, COUNT_OF(fields));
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
    const struct layer *a = pair_thing(pair, BEFORE), *b = pair_thing(pair, AFTER);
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

/* Objects */

static void compare_object(const struct map_search *search, struct change *change,
                           const struct pair *pair, ranking *order)
{
    struct change_log log = log_of(search, change);
    const struct listed_object *before = pair_thing(pair, BEFORE), *after = pair_thing(pair, AFTER);
    if (!before || !after) {
        compare_properties(log, before ? before->object->details : NULL,
                           after ? after->object->details : NULL);
        return;
    }
    const struct object *a = before->object, *b = after->object;
    bool layer_differs = before->layers != after->layers;
    bool tile_differs = before->tile != after->tile;
    note_object_fields(log.arena, change, a, b, layer_differs, tile_differs);
    if (layer_differs)
        log_change(log, "layer", before->layers->of[BEFORE]->label, change->place.layer);
    else
        ranking_add(order, log, after->layer_number, pair);
    if (tile_differs)
        log_change(log, "tile", tile_text(log.arena, search->maps[BEFORE], a->tilesets, a->gid),
                   tile_text(log.arena, search->maps[AFTER], b->tilesets, b->gid));
    compare_details(log, a->details, b->details);
}

static void compare_objects(struct map_search *search)
{
    struct arena *arena = search->log.arena;
    pair_list pairs = pair_up(arena, search->objects);
    ranking order = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        const struct listed_object *latest = pair_latest(pair)->thing;
        struct change change = change_of(search, pair);
        change.subject.layer = pair_thing(latest->layers, pair_latest_version(pair));
        change.subject.object = latest->object;
        if (has_both_maps(search))
            compare_object(search, &change, pair, &order);
        keep_change(arena, &search->changes->objects, change);
    }
    log_moved_items(order);
}

/* Objects are paired if they are equal; equal but for their id, since a merge renumbers them; of
 * one id, in one layer and then in any; of one name and position; or, lacking ids, of one name. */
static void set_object_keys(struct arena *arena, const struct listed_object *listed,
                            const char **keys)
{
    const struct object *object = listed->object;
    size_t layer = listed->layer_number;
    keys[1] = arena_format(arena, "%zu %" PRIx64 " %s", layer, listed->tile,
                           details_content_key(arena, object->details));
    keys[0] = arena_format(arena, "%s %" PRId64, keys[1], object->id);
    if (object->id) {
        keys[2] = arena_format(arena, "%zu %" PRId64, layer, object->id);
        keys[3] = arena_format(arena, "%" PRId64, object->id);
    }
    keys[4] = arena_format(arena, "%a %a %zu %s", object->x, object->y, layer, object->name);
    if (!object->id)
        keys[5] = arena_format(arena, "%zu %s", layer, object->name);
}

static void list_objects(struct map_search *search, const struct pair *layers, size_t layer_number,
                         enum version version)
{
    struct arena *arena = search->log.arena;
    const struct layer *layer = pair_thing(layers, version);
    for (size_t i = 0; layer && i < layer->object_count; i++) {
        const struct object *object = &layer->objects[i];
        struct listed_object *listed = ARENA_NEW(arena, struct listed_object);
        *listed = (struct listed_object){
            object, layers, layer_number,
            tile_identity(search->identities, version, object->tilesets, object->gid)};
        struct candidate candidate = {
            .thing = listed, .label = pair_latest(layers)->label, .place = i};
        if (has_both_maps(search))
            set_object_keys(arena, listed, candidate.keys);
        ARENA_APPEND(arena, search->objects[version], candidate);
    }
}

/* Layers */

/* Returns where `numbers` keeps a number for a layer, or for the map if that is NULL. It starts at
 * 0. */
static size_t *number_of(struct dictionary *numbers, const struct layer *layer)
{
    return dictionary_record(numbers, ADDRESS_KEY(layer), sizeof(size_t));
}

/* Layers are paired by path and id, by path, and then by id. Those without ids, as in old maps and
 * bare grids, all have 0, so that pairs them in order. */
static candidate_list list_layers(struct arena *arena, const struct map *map)
{
    candidate_list list = {0};
    struct dictionary *child_counts = dictionary_new(arena);
    for (const struct layer *layer = map ? map->layers : NULL; layer; layer = layer->next) {
        const char *path = layer_path(arena, layer);
        const char *id = arena_format(arena, "%d %" PRId64, (int)layer->kind, layer->id);
        size_t *siblings = number_of(child_counts, layer->group);
        struct candidate candidate = {.thing = layer,
                                      .label = path,
                                      .keys = {arena_format(arena, "%s %s", id, path),
                                               arena_format(arena, "%d %s", (int)layer->kind, path),
                                               id},
                                      .place = *siblings};
        *siblings += 1;
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

/* Gives both versions of each layer the same number, from 1. */
static struct dictionary *number_layers(struct arena *arena, pair_list pairs)
{
    struct dictionary *numbers = dictionary_new(arena);
    for (size_t i = 0; i < pairs.count; i++)
        for (enum version version = BEFORE; version < VERSION_COUNT; version++)
            if (pairs.items[i].of[version])
                *number_of(numbers, pair_thing(&pairs.items[i], version)) = i + 1;
    return numbers;
}

static const char *group_path(struct arena *arena, const struct layer *layer)
{
    return layer->group ? layer_path(arena, layer->group) : NULL;
}

static void compare_layer(struct change_log log, const struct pair *pair,
                          struct dictionary *numbers, ranking *order)
{
    const struct layer *a = pair_thing(pair, BEFORE), *b = pair_thing(pair, AFTER);
    if (!a || !b) {
        compare_properties(log, a ? a->details : NULL, b ? b->details : NULL);
        return;
    }
    size_t group = *number_of(numbers, b->group);
    if (*number_of(numbers, a->group) == group)
        ranking_add(order, log, group, pair);
    else
        log_change(log, "group", group_path(log.arena, a), group_path(log.arena, b));
    compare_details(log, a->details, b->details);
    compare_image_art(log, a->image, b->image);
}

static void compare_layers(struct map_search *search)
{
    struct arena *arena = search->log.arena;
    struct map_changes *changes = search->changes;
    const struct map *const *maps = search->maps;
    pair_list pairs = pair_up(arena, (candidate_list[]){list_layers(arena, maps[BEFORE]),
                                                        list_layers(arena, maps[AFTER])});
    struct dictionary *numbers = number_layers(arena, pairs);
    ranking order = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        struct change change = change_of(search, pair);
        change.subject.layer = pair_latest(pair)->thing;
        if (change.kind == CHANGE_EDITED)
            note_layer_fields(arena, &change, pair);
        keep_change(arena, &changes->layers, change);
        if (has_both_maps(search))
            compare_layer(log_of(search, &change), pair, numbers, &order);

        struct layer_versions versions = {search->identities,
                                          {pair_thing(pair, BEFORE), pair_thing(pair, AFTER)},
                                          {maps[BEFORE], maps[AFTER]}};
        if (change.subject.layer->kind == TILE_LAYER)
            ARENA_APPEND(arena, changes->tile_layers,
                         (struct tile_layer_pair){change.place, versions});
        list_objects(search, pair, i, BEFORE);
        list_objects(search, pair, i, AFTER);
    }
    log_moved_items(order);
}

/* Maps */

static void compare_maps(struct map_search *search, struct dictionary *compared_tilesets)
{
    const struct session *const *sessions = search->log.sessions;
    const struct map *a = search->maps[BEFORE], *b = search->maps[AFTER];
    const struct file_source *files[] = {sessions[BEFORE] ? sessions[BEFORE]->files : NULL,
                                         sessions[AFTER] ? sessions[AFTER]->files : NULL};
    pair_list tilesets;
    search->identities = tile_identities_new(search->log.arena, search->maps, files, &tilesets);
    search->log.maps = search->maps;
    struct change_log own_log = log_within(search->log, "map");
    own_log.subject.map = b;
    if (a && b)
        compare_details(own_log, a->details, b->details);
    compare_layers(search);
    compare_objects(search);
    if (a && b)
        compare_tilesets(own_log, search->log.owner, tilesets, compared_tilesets);
}

static bool is_world_file(const struct world *world)
{
    return world && world_has_own_file(world);
}

static const char *position_text(struct arena *arena, const struct placed_map *placed)
{
    if (!placed)
        return NULL;
    return arena_format(arena, "%" PRId64 ",%" PRId64, placed->position.x, placed->position.y);
}

/* The last key pairs renamed members, and two lone maps whatever they are called. */
static candidate_list list_maps(struct arena *arena, const struct world *world)
{
    candidate_list list = {0};
    for (size_t i = 0; world && i < world->map_count; i++) {
        const struct placed_map *placed = &world->maps[i];
        const char *name = path_as_written(world->path, placed->map->path);
        const char *position = position_text(arena, placed);
        struct candidate candidate = {
            .thing = placed,
            .label = name,
            .keys = {arena_format(arena, "%s %s", position, name), name, path_name(name), position},
            .place = i};
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

static void compare_membership(struct change_log world_log, pair_list pairs)
{
    struct arena *arena = world_log.arena;
    ranking order = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        const char *name = pair_latest(pair)->label;
        struct change_log log = log_within(world_log, arena_format(arena, "map '%s'", name));
        const char *before = position_text(arena, pair_thing(pair, BEFORE));
        const char *after = position_text(arena, pair_thing(pair, AFTER));
        if (texts_differ(before, after))
            log_change(log, "position", before, after);
        if (!pair->of[BEFORE] || !pair->of[AFTER])
            continue;
        /* A world that was copied elsewhere may reach the same maps by other paths. */
        if (strcmp(path_name(pair->of[BEFORE]->label), path_name(name)) != 0)
            log_change(log, "fileName", pair->of[BEFORE]->label, name);
        ranking_add(&order, log, 0, pair);
    }
    log_moved_items(order);
}

static const struct map *map_of(const struct pair *pair, enum version version)
{
    const struct placed_map *placed = pair_thing(pair, version);
    return placed ? placed->map : NULL;
}

struct map_changes map_changes_find(struct arena *arena, struct shared_cache *atlas_changes,
                                    const struct session *const sessions[VERSION_COUNT])
{
    struct map_changes changes = {0};
    const struct world *a = sessions[BEFORE] ? sessions[BEFORE]->world : NULL;
    const struct world *b = sessions[AFTER] ? sessions[AFTER]->world : NULL;
    struct change_log log = {.arena = arena,
                             .changes = &changes.attributes,
                             .sessions = sessions,
                             .atlas_changes = atlas_changes};
    pair_list pairs = pair_up(arena, (candidate_list[]){list_maps(arena, a), list_maps(arena, b)});
    if (is_world_file(a) && is_world_file(b)) {
        compare_details(log_within(log, "world"), a->details, b->details);
        compare_membership(log_within(log, "world"), pairs);
    }
    struct dictionary *compared_tilesets = dictionary_new(arena);
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        struct map_search search = {log, &changes,
                                    .maps = {map_of(pair, BEFORE), map_of(pair, AFTER)}};
        if (is_world_file(a) || is_world_file(b))
            search.log.owner = pair_latest(pair)->label;
        compare_maps(&search, compared_tilesets);
    }
    return changes;
}

bool map_changes_has_edits(const struct map_changes *changes)
{
    bool found = changes->layers.count || changes->objects.count;
    for (size_t i = 0; !found && i < changes->attributes.count; i++)
        found = !changes->attributes.items[i].is_art;
    for (size_t i = 0; !found && i < changes->tile_layers.count; i++)
        found = tally_changed_cells(&changes->tile_layers.items[i].versions).count > 0;
    return found;
}
