/* Joins the pages by their doors. A door leads to a map or world, and a map may be shown in several
 * pages: in its own, and in those of the worlds that hold it. */
#include "files/path.h"
#include "webmap/place_index.h"

#include <stdio.h>

struct showing {
    struct place_index *page;
    const struct indexed_member *member; /* It is NULL for a whole world, or a broken map. */
};

/* This is the data of a `struct game_map`. */
typedef LIST(struct showing) showing_list;

struct connector {
    struct arena arena;
    struct game_directory *directory;
    struct dictionary *joined; /* Its keys are pairs of a map and a page that it leads to. */
    const struct warning_sink *warnings;
};

static struct game_map *add_showing(struct connector *connector, struct showing showing)
{
    const char *path = showing.member ? showing.member->path : showing.page->path;
    bool is_world = !showing.member && showing.page->is_world;
    struct game_map *map = game_directory_add(connector->directory, path, is_world);
    if (!map->data)
        map->data = ARENA_NEW(&connector->arena, showing_list);
    showing_list *showings = map->data;
    if (showing.page->has_page)
        ARENA_APPEND(&connector->arena, *showings, showing);
    return map;
}

/* Prefers the page `here`, which may be NULL, and then either a world or the map's own page. The
 * result has no page if the map has none. */
static struct showing choose_showing(const struct game_map *map, const struct place_index *here,
                                     bool prefers_world)
{
    const showing_list *showings = map->data;
    struct showing chosen = {0};
    for (size_t i = 0; i < showings->count; i++) {
        struct showing showing = showings->items[i];
        if (showing.page == here)
            return showing;
        bool is_preferred = showing.page->is_world == prefers_world;
        if (!chosen.page || (is_preferred && chosen.page->is_world != prefers_world))
            chosen = showing;
    }
    return chosen;
}

static void add_page(struct connector *connector, struct place_index *page)
{
    struct game_directory *directory = connector->directory;
    struct game_map *world = NULL;
    if (page->is_world || !page->members.count)
        world = add_showing(connector, (struct showing){page, NULL});
    for (size_t i = 0; i < page->members.count; i++) {
        struct indexed_member *member = &page->members.items[i];
        member->map = add_showing(connector, (struct showing){page, member});
        if (world)
            game_directory_add_member(directory, world, member->map);
    }
    for (size_t i = 0; i < page->landmarks.count; i++) {
        const struct landmark *landmark = &page->landmarks.items[i];
        const void *scopes[] = {&page->members.items[landmark->member], page};
        for (size_t k = 0; landmark->is_in_picture && k < (world ? 2 : 1); k++)
            game_directory_add_object(directory, scopes[k], landmark->name, landmark->object_id,
                                      landmark);
    }
    page->entrances.count = 0;
}

/* Narrows `end` from the whole map to the place that the door names. Returns NULL, or else what the
 * map lacks. */
static const char *find_arrival(const struct connector *connector, struct showing showing,
                                const struct landmark *marker, const struct door *door,
                                struct door_end *end)
{
    if (door->arrival == ARRIVES_AT_OBJECT) {
        const void *scope = showing.member ? (const void *)showing.member : showing.page;
        const struct landmark *object =
            game_directory_find_object(connector->directory, scope, door->place, marker);
        if (!object)
            return "object";
        *end = (struct door_end){end->page, end->map_name, object->id, true, object->point};
    } else if (door->arrival != ARRIVES_ANYWHERE && showing.member) {
        const struct member_layout *layout = &showing.member->layout;
        if (door->arrival == ARRIVES_AT_NO_NUMBER ||
            (!showing.member->is_infinite && !door_arrives_inside(door, &layout->grid)))
            return door->arrival == ARRIVES_AT_PIXEL ? "pixel" : "cell";
        end->has_point = true;
        end->point = affine_apply(layout->to_output, door_arrival_pixel(door, &layout->grid));
    }
    return NULL;
}

/* Tells each page that shows `target`, and not the marker's own map, that this map leads there. */
static void add_entrances(struct connector *connector, struct place_index *here,
                          const struct landmark *marker, const struct game_map *target)
{
    const struct game_map *source = here->members.items[marker->member].map;
    if (choose_showing(source, NULL, true).page != here)
        return;
    const showing_list *showings = target->data;
    for (size_t i = 0; i < showings->count; i++) {
        struct place_index *page = showings->items[i].page;
        const void *pair[] = {source, page};
        if (!dictionary_add(connector->joined, pair, sizeof pair) ||
            choose_showing(source, page, true).page == page)
            continue;
        const char *name = path_stem(&page->arena, path_name(source->path));
        ARENA_APPEND(&page->arena, page->entrances,
                     (struct door_end){.page = here, .map_name = name, .marker_id = marker->id});
    }
}

/* A player stays in the page if the map is there, and otherwise gets the world that holds it. */
static void connect_marker(struct connector *connector, struct place_index *here,
                           struct landmark *marker, const struct door *door, struct namesakes found)
{
    char subject[1024];
    snprintf(subject, sizeof subject, "%s:%d: door '%s' leads",
             here->members.items[marker->member].path, marker->line, marker->name);
    if (found.map && found.rival) {
        warn(connector->warnings, "%s nowhere: '%s' may be %s or %s; give its path", subject,
             door->map, found.map->path, found.rival->path);
        return;
    }
    struct showing showing =
        found.map ? choose_showing(found.map, here, true) : (struct showing){0};
    if (!showing.page) {
        warn(connector->warnings, "%s nowhere: '%s' is not among the maps shown", subject,
             door->map);
        return;
    }
    struct door_end end = {.page = showing.page,
                           .map_name = path_stem(&here->arena, path_name(found.map->path)),
                           .has_point = showing.page->is_world && showing.member};
    if (end.has_point)
        end.point = showing.member->layout.middle;
    const char *lacking = find_arrival(connector, showing, marker, door, &end);
    if (lacking)
        warn(connector->warnings, "%s to the whole of %s, whose picture has no %s '%s'", subject,
             found.map->path, lacking, door->place);
    ARENA_APPEND(&here->arena, marker->destinations, end);
    add_entrances(connector, here, marker, found.map);
}

/* Every door counts for the way from the start, but only those of markers are shown. */
static void connect_landmark(struct connector *connector, struct place_index *here,
                             struct landmark *landmark)
{
    const struct indexed_member *owner = &here->members.items[landmark->member];
    landmark->destinations = (door_end_list){
        arena_allocate(&here->arena, landmark->doors.count, sizeof(struct door_end)), 0,
        landmark->doors.count};
    for (size_t i = 0; i < landmark->doors.count; i++) {
        const struct door *door = &landmark->doors.items[i];
        struct namesakes found = game_directory_find(connector->directory, owner->path, door);
        if (found.map && !found.rival)
            game_directory_add_door(connector->directory, owner->map, found.map);
        if (landmark->id)
            connect_marker(connector, here, landmark, door, found);
    }
}

static bool measure_from_start(struct connector *connector, const place_index_list *maps,
                               const char *name, struct error *err)
{
    struct game_map *start = game_directory_find_start(connector->directory, name, err);
    if (!start)
        return false;
    game_map_reach(start);
    for (size_t i = 0; i < maps->count; i++) {
        struct place_index *page = maps->items[i];
        const struct game_map *map =
            game_directory_add(connector->directory, page->path, page->is_world);
        page->is_reached = map->distance != UNREACHED;
        page->doors_from_start =
            page == choose_showing(start, NULL, false).page ? -1 : (int64_t)map->distance;
    }
    return true;
}

bool place_indexes_connect(const place_index_list *maps, const struct door_options *options,
                           const struct file_source *files, const struct warning_sink *warnings,
                           struct error *err)
{
    struct connector connector = {.warnings = warnings};
    connector.directory = game_directory_new(&connector.arena, files);
    connector.joined = dictionary_new(&connector.arena);
    for (size_t i = 0; i < maps->count; i++)
        add_page(&connector, maps->items[i]);
    for (size_t i = 0; i < maps->count; i++) {
        struct place_index *page = maps->items[i];
        for (size_t k = 0; k < page->members.count; k++) {
            struct indexed_member *member = &page->members.items[k];
            member->listing_page = choose_showing(member->map, NULL, false).page;
        }
        for (size_t k = 0; k < page->landmarks.count; k++)
            connect_landmark(&connector, page, &page->landmarks.items[k]);
    }
    bool done = !options->start || measure_from_start(&connector, maps, options->start, err);
    arena_free(&connector.arena);
    return done;
}
