/* places.h: where a map's cells and objects are in an entry's picture, and the other way round. */
#pragma once

#include "review/maps/map_changes.h"
#include "review/pixels/row_source.h"

/* One side of a report's entry. It is all NULL if that side has no picture. */
struct entry_side {
    struct row_source *rows;
    const struct scene_request *request; /* An image has NULL. */
    const struct scene *scene;           /* `rows` draws it. An image or an animation has NULL. */
};

/* Where tiles lie in a picture. A mosaic's squares follow this, so that they repeat. */
struct tile_lattice {
    struct position corner; /* Some tile starts here. */
    struct position size;   /* It is 0 if tiles are not whole pixels. */
};

/* With no view, as for two images, nothing has a place. */
struct places {
    const struct entry_side *sides;
    const struct scene_request *request; /* It is the later one, if both sides show a map. */
    const struct view *view;             /* It is the view of `request`. */
};

/* Borrows the sides. The result belongs to `arena`. */
struct places places_of(struct arena *arena, const struct entry_side sides[VERSION_COUNT]);
struct tile_lattice places_tile_lattice(const struct places *places);

/* These take things of either version. They give pixels, or an empty rectangle for what is not in
 * the picture, or for a subject that is no object. */
struct rect places_find_cell(const struct places *places, const struct map *map,
                             const struct layer *layer, struct position cell);
struct rect places_find_object(const struct places *places, struct subject subject);

struct found_cells {
    struct rect cells; /* It is empty if no map is there. */
    const char *map;   /* It is NULL unless the picture is a world's. */
};

/* The cells that lie under some pixels, if no layer's offset is counted. */
struct found_cells places_find_cells_under(const struct places *places, struct rect pixels);
