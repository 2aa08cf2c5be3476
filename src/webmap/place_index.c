#include "webmap/place_index.h"

#include "base/glob.h"
#include "map/details.h"
#include "webmap/members.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct indexer {
    struct place_index *place_index;
    const struct pyramid_options *options;
    const struct world *world;
    const struct view *view;
    const struct layer_filter *filter;
    struct arena scratch;
    struct dictionary *id_counts;
};

/* Hundredths of a pixel keep the pages short. */
static struct point rounded(struct point place)
{
    return (struct point){round(place.x * 100) / 100, round(place.y * 100) / 100};
}

/* Old maps have no ids, merged ones repeat them, and a world may hold one map twice. */
static const char *make_id(struct indexer *indexer, const struct placed_object *placed)
{
    struct arena *scratch = &indexer->scratch;
    const char *id = arena_format(scratch, "%" PRId64, placed->object->id);
    if (indexer->place_index->is_world)
        id = arena_format(scratch, "%s:%s", member_name(scratch, indexer->world, placed->member),
                          id);
    size_t **count = (size_t **)dictionary_slot(indexer->id_counts, id, strlen(id));
    if (!*count)
        *count = ARENA_NEW(scratch, size_t);
    **count += 1;
    if (**count > 1)
        id = arena_format(scratch, "%s~%zu", id, **count);
    return arena_string(&indexer->place_index->arena, id);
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
        const char *member_name = member->name[0]
                                      ? arena_format(&indexer->scratch, "%s.%s", name, member->name)
                                      : arena_format(&indexer->scratch, "%s.%zu", name, i + 1);
        publish(indexer, marker, member, member_name, is_wanted);
    }
    struct arena *arena = &indexer->place_index->arena;
    if (is_wanted && !property->members.count)
        ARENA_APPEND(arena, marker->properties,
                     (struct published_property){arena_string(arena, name),
                                                 arena_string(arena, property->value)});
}

/* Returns NULL if the property is missing or empty. */
static const char *copy_value(struct arena *arena, const struct property *property)
{
    return property && property->value[0] ? arena_string(arena, property->value) : NULL;
}

static const struct link *read_link(struct indexer *indexer, property_list properties, int line)
{
    const struct pyramid_options *options = indexer->options;
    struct arena *arena = &indexer->place_index->arena;
    if (!options->link_map_property)
        return NULL;
    const struct property *map = property_find(properties, options->link_map_property);
    struct link link = {.map = copy_value(arena, map), .line = line};
    if (!link.map)
        return NULL;
    if (map->path)
        link.path = arena_string(arena, map->path);
    if (options->link_object_property)
        link.object = copy_value(arena, property_find(properties, options->link_object_property));
    return arena_copy(arena, &link, 1, sizeof link);
}

static void add_object(struct indexer *indexer, const struct placed_object *placed)
{
    struct place_index *place_index = indexer->place_index;
    const struct object *object = placed->object;
    bool is_marker = layer_filter_takes_marker(indexer->filter, placed->layer, object);
    bool may_be_arrival = indexer->options->link_object_property && object->name[0];
    struct point size = point_of(indexer->view->size), middle = placed->middle;
    bool is_inside = middle.x >= 0 && middle.x <= size.x && middle.y >= 0 && middle.y <= size.y;
    if (!is_inside || !(is_marker || may_be_arrival))
        return;
    struct landmark landmark = {.name = arena_string(&place_index->arena, object->name),
                                .object_id = object->id,
                                .member = placed->member,
                                .place = rounded(placed->middle)};
    if (!is_marker) {
        LIST_APPEND(place_index->named_objects, landmark);
        return;
    }
    const char *class_name = object_class(object);
    landmark.id = make_id(indexer, placed);
    landmark.class_name = class_name ? arena_string(&place_index->arena, class_name) : "";
    property_list properties = object_properties(&indexer->scratch, object);
    for (size_t i = 0; i < properties.count; i++)
        publish(indexer, &landmark, &properties.items[i], properties.items[i].name, false);
    landmark.link = read_link(indexer, properties, object->line);
    LIST_APPEND(place_index->markers, landmark);
}

static void place_members(struct indexer *indexer, const struct session *session)
{
    const struct world *world = session->world;
    const struct view *view = indexer->view;
    for (size_t i = 0; i < world->map_count; i++) {
        struct grid grid = scene_grid(&session->options, world->maps[i].map);
        struct rect box = grid_pixel_rect(&grid, member_cells(world->maps[i].map));
        struct point middle = {(double)(box.left + box.right) / 2,
                               (double)(box.top + box.bottom) / 2};
        middle = affine_apply(member_to_output(&world->maps[i], view), middle);
        indexer->place_index->members.items[i].middle.place = rounded(middle);
    }
}

struct place_index *place_index_new(const struct session *session,
                                    const struct pyramid_options *options)
{
    const struct world *world = session->world;
    struct place_index *place_index = allocate(1, sizeof *place_index);
    place_index->is_world = world_has_own_file(world);
    for (size_t i = 0; i < world->map_count; i++) {
        const char *path = arena_string(&place_index->arena, world->maps[i].map->path);
        ARENA_APPEND(&place_index->arena, place_index->members,
                     (struct indexed_member){.path = path});
    }
    struct indexer indexer = {.place_index = place_index, .options = options, .world = world};
    indexer.id_counts = dictionary_new(&indexer.scratch);
    placed_object_list objects = {0};
    struct error ignored;
    indexer.view = view_with_objects(&indexer.scratch, world, &session->options, session->images,
                                     &objects, &ignored);
    if (indexer.view)
        indexer.filter =
            layer_filter_new(&indexer.scratch, &session->options.selection, world, &ignored);
    bool done = indexer.view && indexer.filter;
    for (size_t i = 0; done && i < objects.count; i++)
        add_object(&indexer, &objects.items[i]);
    if (done && place_index->is_world && options->link_map_property)
        place_members(&indexer, session);
    arena_free(&indexer.scratch);
    return place_index;
}

void place_index_free(void *context)
{
    struct place_index *place_index = context;
    free(place_index->markers.items);
    free(place_index->named_objects.items);
    arena_free(&place_index->arena);
    free(place_index);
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

void warn_of_unknown_properties(const place_index_list *maps, const struct pyramid_options *options,
                                const struct warning_sink *warnings)
{
    struct arena scratch = {0};
    string_list names = {0};
    bool has_marker = false, has_link = false;
    for (size_t i = 0; i < maps->count; i++) {
        for (size_t k = 0; k < maps->items[i]->markers.count; k++) {
            const struct landmark *marker = &maps->items[i]->markers.items[k];
            has_marker = true;
            has_link |= marker->link != NULL;
            for (size_t n = 0; n < marker->properties.count; n++)
                ARENA_APPEND(&scratch, names, marker->properties.items[n].name);
        }
    }
    for (size_t i = 0; has_marker && i < options->marker_properties.count; i++)
        if (!is_published(&scratch, &names, options->marker_properties.items[i]))
            warn(warnings, "no marker has the property '%s'", options->marker_properties.items[i]);
    if (has_marker && options->link_map_property && !has_link)
        warn(warnings, "there are no doors, since no marker has the property '%s'",
             options->link_map_property);
    arena_free(&scratch);
}
