/* place_index.h: what a web map knows of one input without drawing it: its markers, and the places
 * that doors may lead to. It outlasts the input's session, so a site can hold one for each map.
 * Points are in pixels of the top zoom. */
#pragma once

#include "game/directory.h"
#include "render/session.h"
#include "webmap/options.h"

/* Where one map of a world lies in the picture. */
struct member_layout {
    struct grid grid;
    struct rect cells;
    struct affine to_output; /* It takes the map's own pixels. */
    struct point middle;
};

/* The member's path from the world's folder. It never tells where the project lies. */
const char *member_name(struct arena *arena, const struct world *world, size_t index);
/* All cells of a finite map, or the box round those that hold a tile in an infinite one. */
struct rect member_cells(const struct map *map);
struct member_layout member_layout(const struct session *session, size_t index,
                                   const struct view *view);

/* One end of a door: a marker, or else a point, or else the whole page. */
struct door_end {
    const struct place_index *page;
    const char *map_name;
    const char *marker_id;
    bool has_point;
    struct point point;
};

typedef LIST(struct door_end) door_end_list;

/* A marker, a door, or an object at which a door may arrive. */
struct landmark {
    const char *name;
    int64_t object_id;
    size_t member;
    int line;
    bool is_in_picture;
    struct point point;
    door_list doors;

    /* Only a marker has these. */
    const char *id; /* It is unique in the page and outlasts edits, since users link to it. */
    const char *class_name;
    struct position place;  /* It is the object's own position, which no option changes. */
    string_list properties; /* Each name is followed by its value. */
    door_end_list destinations;
};

struct indexed_member {
    const char *path, *name;
    bool is_infinite;
    struct member_layout layout;
    struct game_map *map; /* It serves only while doors are connected. */
    /* A site lists the map's markers under this page: its own, or else that of its first world. */
    const struct place_index *listing_page;
};

struct place_index {
    struct arena arena;
    /* The caller sets these. The folder is the map's own in the site, or "" for a lone map. */
    const char *path, *folder;
    bool has_page;

    bool is_world;
    LIST(struct indexed_member) members; /* A map that failed to load has none. */
    LIST(struct landmark) landmarks;     /* The markers come first. */
    size_t marker_count;
    string_list hidden_layers;   /* It has the layer's name for each marker on an invisible one. */
    size_t outside_marker_count; /* These lie outside the picture, and so are not shown. */

    door_end_list entrances; /* Of each map elsewhere that leads here, it has one door. */
    bool is_reached;
    int64_t doors_from_start; /* It is -1 for the start itself, and 0 for the rest of its world. */
};

typedef LIST(struct place_index *) place_index_list;

/* The session must have its details. The index is empty if the input cannot be drawn. */
struct place_index *place_index_new(const struct session *session,
                                    const struct pyramid_options *options);
void place_index_free(void *context); /* It suits arena_defer(). */

/* Fails if there are markers on invisible layers that the options leave in doubt, or if a pattern
 * for doors matches nothing in a whole game. Warns of other things that will not be shown. */
bool place_indexes_check(const place_index_list *maps, const struct pyramid_options *options,
                         bool is_whole_game, const struct warning_sink *warnings,
                         struct error *err);
/* Sets all that the indexes say of each other: destinations, listing pages, entrances and the way
 * from the start. It warns of markers whose doors lead nowhere, as to an input that has no page.
 * The maps are in `files`. It fails if the start is not among them. */
bool place_indexes_connect(const place_index_list *maps, const struct door_options *options,
                           const struct file_source *files, const struct warning_sink *warnings,
                           struct error *err);
