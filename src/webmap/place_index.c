#include "webmap/place_index.h"

#include "base/glob.h"
#include "base/text.h"
#include "files/path.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_LAYERS_NAMED = 20 };

const char *member_name(struct arena *arena, const struct world *world, size_t index)
{
    const char *path = path_skip_current_folder(world->maps[index].map->path);
    const char *from = path_skip_current_folder(world->path);
    for (size_t length = strcspn(from, "/"); from[length]; length = strcspn(from, "/")) {
        if (strncmp(from, path, length + 1) != 0)
            break;
        from += length + 1;
        path += length + 1;
    }
    if (path_is_absolute(path) || path_is_absolute(from))
        return arena_string(arena, path_name(path));
    const char *name = arena_string(arena, path);
    for (const char *slash = strchr(from, '/'); slash; slash = strchr(slash + 1, '/'))
        name = path_join(arena, "..", name);
    return name;
}

/* Grows `found` to hold the tiles in `area`. */
static void include_tiles(const struct cells *cells, struct rect area, struct rect *found)
{
    if (rect_contains(*found, area) || !cells_may_occupy(cells, area))
        return;
    if (rect_width(area) == 1 && rect_height(area) == 1) {
        if (cells_at(cells, area.left, area.top))
            *found = rect_union(*found, area);
        return;
    }
    struct rect halves[2];
    rect_halve(area, rect_width(area) > rect_height(area), halves);
    include_tiles(cells, halves[0], found);
    include_tiles(cells, halves[1], found);
}

struct rect member_cells(const struct map *map)
{
    if (!map->infinite)
        return rect_at(0, 0, map->grid.columns, map->grid.rows);
    struct rect all = {0};
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        if (!layer->cells)
            continue;
        /* Cells that lie within the box of the earlier layers need no look. */
        struct rect found = rect_moved(all, -layer->cell_shift.x, -layer->cell_shift.y);
        include_tiles(layer->cells, layer->cells->bounds, &found);
        all = rect_moved(found, layer->cell_shift.x, layer->cell_shift.y);
    }
    return all;
}

struct member_layout member_layout(const struct session *session, size_t index,
                                   const struct view *view)
{
    const struct placed_map *member = &session->world->maps[index];
    struct affine to_world = affine_shift((double)member->position.x, (double)member->position.y);
    struct member_layout layout = {.grid = scene_grid(&session->options, member->map),
                                   .cells = member_cells(member->map),
                                   .to_output = affine_then(to_world, view->world_to_output)};
    struct rect box = grid_pixel_rect(&layout.grid, layout.cells);
    struct point middle = {(double)(box.left + box.right) / 2, (double)(box.top + box.bottom) / 2};
    layout.middle = affine_apply(layout.to_output, middle);
    return layout;
}

struct indexer {
    struct place_index *place_index;
    const struct pyramid_options *options;
    struct arena scratch;
    struct point picture_size;
    /* The second filter takes every layer for visible. */
    const struct layer_filter *filter, *revealing_filter;
    bool doors_name_objects;
    LIST(struct landmark) others; /* These landmarks are no markers. */
};

/* The id is the object's own. Old maps have none, so there it is the marker's name, or else its
 * class. In a world, the member's name comes first. */
static const char *plain_id(struct arena *arena, const struct place_index *index,
                            const struct landmark *marker)
{
    const char *id = marker->name[0] ? marker->name : marker->class_name;
    if (marker->object_id)
        id = arena_format(arena, "%" PRId64, marker->object_id);
    else if (!id[0])
        id = "Marker";
    if (!index->is_world)
        return id;
    return arena_format(arena, "%s:%s", index->members.items[marker->member].name, id);
}

/* A name that repeats gains the marker's place. What still repeats is numbered, as when maps were
 * merged, or a world holds one map twice. */
static void give_ids(struct place_index *index, struct arena *scratch)
{
    struct dictionary *plain = dictionary_new(scratch), *given = dictionary_new(scratch);
    for (size_t i = 0; i < index->marker_count; i++)
        *dictionary_counter(plain, plain_id(scratch, index, &index->landmarks.items[i])) += 1;
    for (size_t i = 0; i < index->marker_count; i++) {
        struct landmark *marker = &index->landmarks.items[i];
        const char *id = plain_id(scratch, index, marker);
        if (!marker->object_id && *dictionary_counter(plain, id) > 1)
            id = arena_format(scratch, "%s@%" PRId64 ",%" PRId64, id, marker->place.x,
                              marker->place.y);
        size_t number = ++*dictionary_counter(given, id);
        marker->id = number > 1 ? arena_format(&index->arena, "%s~%zu", id, number)
                                : arena_string(&index->arena, id);
    }
}

static bool is_asked_for(const string_list *globs, const char *name)
{
    for (size_t i = 0; i < globs->count; i++)
        if (!strcmp(globs->items[i], name) || glob_matches(globs->items[i], name, GLOB_ANY_TEXT))
            return true;
    return false;
}

/* The members of a class are called "stats.health", and the items of a list "loot.1". Asking for
 * the class or the list publishes them all. */
static void publish(struct indexer *indexer, struct landmark *marker,
                    const struct property *property, const char *name, bool is_wanted)
{
    is_wanted = is_wanted || is_asked_for(&indexer->options->marker_properties, name);
    for (size_t i = 0; i < property->members.count; i++) {
        const struct property *member = &property->members.items[i];
        const char *name_of_member =
            member->name[0] ? arena_format(&indexer->scratch, "%s.%s", name, member->name)
                            : arena_format(&indexer->scratch, "%s.%zu", name, i + 1);
        publish(indexer, marker, member, name_of_member, is_wanted);
    }
    struct arena *arena = &indexer->place_index->arena;
    if (!is_wanted || property->members.count)
        return;
    ARENA_APPEND(arena, marker->properties, arena_string(arena, name));
    ARENA_APPEND(arena, marker->properties, arena_string(arena, property->value));
}

/* It notes the objects that would be markers, were they on a visible layer or in the picture. */
static bool takes_marker(struct indexer *indexer, const struct placed_object *placed,
                         bool is_inside)
{
    struct place_index *index = indexer->place_index;
    enum hidden_markers choice = indexer->options->hidden_markers;
    if (!layer_filter_takes_marker(indexer->revealing_filter, placed->layer, placed->object))
        return false;
    bool is_taken = choice == HIDDEN_MARKERS_INCLUDED ||
                    layer_filter_takes_marker(indexer->filter, placed->layer, placed->object);
    if (!is_taken && is_inside && choice == HIDDEN_MARKERS_REFUSED)
        ARENA_APPEND(&index->arena, index->hidden_layers,
                     arena_string(&index->arena, placed->layer->name));
    index->outside_marker_count += is_taken && !is_inside;
    return is_taken && is_inside;
}

/* Games put exits just past a map's edge, so a door may lie a cell outside. */
static bool is_in_picture(const struct indexer *indexer, const struct landmark *landmark)
{
    const struct member_layout *layout =
        &indexer->place_index->members.items[landmark->member].layout;
    struct point cell = {(double)layout->grid.tile_width, (double)layout->grid.tile_height};
    cell = affine_apply(affine_without_shift(layout->to_output), cell);
    double margin = landmark->doors.count ? fmax(fabs(cell.x), fabs(cell.y)) : 0;
    struct point point = landmark->point, size = indexer->picture_size;
    return point.x >= -margin && point.x <= size.x + margin && point.y >= -margin &&
           point.y <= size.y + margin;
}

static void add_object(struct indexer *indexer, const struct placed_object *placed)
{
    struct arena *arena = &indexer->place_index->arena;
    const struct object *object = placed->object;
    property_list properties = object_properties(&indexer->scratch, object);
    struct landmark landmark = {
        .object_id = object->id,
        .member = placed->member,
        .line = object->line,
        .point = placed->middle,
        .doors = doors_in_properties(arena, &indexer->options->doors, properties)};
    landmark.is_in_picture = is_in_picture(indexer, &landmark);
    bool is_marker = takes_marker(indexer, placed, landmark.is_in_picture);
    if (!is_marker && !landmark.doors.count && !indexer->doors_name_objects)
        return;
    landmark.name = arena_string(arena, object->name);
    if (!is_marker) {
        ARENA_APPEND(&indexer->scratch, indexer->others, landmark);
        return;
    }
    const char *class_name = object_class(object);
    landmark.class_name = class_name ? arena_string(arena, class_name) : "";
    landmark.place = (struct position){floor64(object->x), floor64(object->y)};
    for (size_t i = 0; i < properties.count; i++)
        publish(indexer, &landmark, &properties.items[i], properties.items[i].name, false);
    LIST_APPEND(indexer->place_index->landmarks, landmark);
}

/* A layer that was saved with no opacity is as invisible as one that was switched off. */
static struct selection *revealing(struct arena *arena, const struct selection *selection)
{
    struct selection *copy = arena_copy(arena, selection, 1, sizeof *selection);
    copy->ignore_visibility = true;
    memset(&copy->opacities, 0, sizeof copy->opacities);
    ARENA_APPEND(arena, copy->opacities, (struct opacity_rule){"*", 1});
    for (size_t i = 0; i < selection->opacities.count; i++)
        ARENA_APPEND(arena, copy->opacities, selection->opacities.items[i]);
    return copy;
}

static void fill_index(struct indexer *indexer, const struct session *session)
{
    struct place_index *index = indexer->place_index;
    struct arena *scratch = &indexer->scratch;
    const struct world *world = session->world;
    const struct selection *selection = &session->options.selection;
    placed_object_list objects = {0};
    const struct view *view = view_measure(scratch, world, &session->options, session->images,
                                           (struct view_extras){.objects = &objects}, IGNORE_ERROR);
    indexer->filter = layer_filter_new(scratch, selection, world, IGNORE_ERROR);
    indexer->revealing_filter =
        layer_filter_new(scratch, revealing(scratch, selection), world, IGNORE_ERROR);
    if (!view || !indexer->filter || !indexer->revealing_filter)
        return;
    indexer->picture_size = point_of(view->size);
    for (size_t i = 0; i < world->map_count; i++) {
        const struct map *map = world->maps[i].map;
        struct indexed_member member = {.path = arena_string(&index->arena, map->path),
                                        .name = member_name(&index->arena, world, i),
                                        .is_infinite = map->infinite,
                                        .layout = member_layout(session, i, view)};
        ARENA_APPEND(&index->arena, index->members, member);
    }
    for (size_t i = 0; i < objects.count; i++)
        add_object(indexer, &objects.items[i]);
    index->marker_count = index->landmarks.count;
    for (size_t i = 0; i < indexer->others.count; i++)
        LIST_APPEND(index->landmarks, indexer->others.items[i]);
    /* A site holds all its indexes to the end, so they keep no spare room. */
    index->landmarks.capacity = index->landmarks.count;
    index->landmarks.items =
        reallocate(index->landmarks.items, index->landmarks.count, sizeof(struct landmark));
    give_ids(index, scratch);
}

struct place_index *place_index_new(const struct session *session,
                                    const struct pyramid_options *options)
{
    struct indexer indexer = {.place_index = allocate(1, sizeof *indexer.place_index),
                              .options = options};
    indexer.place_index->is_world = world_has_own_file(session->world);
    for (size_t i = 0; i < options->doors.links.count; i++) {
        const struct link_pattern *link = &options->doors.links.items[i];
        indexer.doors_name_objects |=
            link->properties[DOOR_OBJECT] || strstr(link->text, "{object}");
    }
    fill_index(&indexer, session);
    arena_free(&indexer.scratch);
    return indexer.place_index;
}

void place_index_free(void *context)
{
    struct place_index *place_index = context;
    free(place_index->landmarks.items);
    arena_free(&place_index->arena);
    free(place_index);
}

/* `layers` has a name for each marker. */
static bool refuse_hidden_markers(string_list *layers, struct error *err)
{
    LIST_SORT(*layers, compare_texts);
    error_set(err, "%s matches objects on invisible layers:", setting_name(SETTING_MARKERS));
    size_t end = 0;
    for (size_t first = 0, named = 0; first < layers->count && named < MAX_LAYERS_NAMED;
         first = end, named++) {
        while (end < layers->count && !strcmp(layers->items[end], layers->items[first]))
            end++;
        error_append(err, "%s %zu on '%.60s'", first ? "," : "", end - first, layers->items[first]);
    }
    if (end < layers->count)
        error_append(err, ", and %zu on others", layers->count - end);
    error_classify(err, ERROR_HIDDEN_MARKERS);
    return false;
}

/* The members of a class or a list are published under longer names than its own. */
static bool is_published(struct arena *scratch, const string_list *names, const char *glob)
{
    const char *forms[] = {glob, arena_format(scratch, "%s.*", glob)};
    string_list globs = {.items = forms, .count = COUNT_OF(forms)};
    for (size_t i = 0; i < names->count; i++)
        if (is_asked_for(&globs, names->items[i]))
            return true;
    return false;
}

bool place_indexes_check(const place_index_list *maps, const struct pyramid_options *options,
                         bool is_whole_game, const struct warning_sink *warnings, struct error *err)
{
    struct arena scratch = {0};
    string_list names = {0}, hidden_layers = {0};
    unsigned *parts_by_link =
        arena_allocate(&scratch, options->doors.links.count, sizeof(unsigned));
    bool has_marker = false, shows_door = false;
    for (size_t i = 0; i < maps->count; i++) {
        const struct place_index *map = maps->items[i];
        has_marker |= map->marker_count > 0;
        is_whole_game &= map->members.count > 0; /* A broken map may have the only doors. */
        if (map->outside_marker_count)
            warn(warnings, "%s: markers left out, as they lie outside the picture: %zu", map->path,
                 map->outside_marker_count);
        for (size_t k = 0; k < map->hidden_layers.count; k++)
            ARENA_APPEND(&scratch, hidden_layers, map->hidden_layers.items[k]);
        for (size_t k = 0; k < map->landmarks.count; k++) {
            const struct landmark *landmark = &map->landmarks.items[k];
            shows_door |= landmark->id && landmark->doors.count;
            for (size_t n = 0; n < landmark->doors.count; n++)
                parts_by_link[landmark->doors.items[n].link] |= landmark->doors.items[n].parts;
            for (size_t n = 0; n < landmark->properties.count; n += 2)
                ARENA_APPEND(&scratch, names, landmark->properties.items[n]);
        }
    }
    bool is_sound = hidden_layers.count
                        ? refuse_hidden_markers(&hidden_layers, err)
                        : !is_whole_game || links_check_use(&options->doors, parts_by_link, err);
    for (size_t i = 0; is_sound && has_marker && i < options->marker_properties.count; i++)
        if (!is_published(&scratch, &names, options->marker_properties.items[i]))
            warn(warnings, "no marker has the property '%s'", options->marker_properties.items[i]);
    if (is_sound && has_marker && options->doors.links.count && !shows_door)
        warn(warnings, "no doors are shown, since %s matches no marker",
             setting_name(SETTING_LINK));
    arena_free(&scratch);
    return is_sound;
}
