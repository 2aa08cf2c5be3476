/* pyramid_levels.h: the levels and pieces of a pyramid, and their names. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "geometry/geometry.h"

enum {
    USUAL_WEB_TILE_SIDE = 256,
    MIN_WEB_TILE_SIDE = 16,
    MAX_WEB_TILE_SIDE = 2048,
    MAX_ZOOM = 29,
};

struct pyramid_levels {
    struct position size;  /* of the picture, which the top zoom shows 1:1 */
    int64_t web_tile_side; /* even */
    int top_zoom;
    int first_zoom, last_zoom; /* the levels that are written */
};

/* Its zoom is at most MAX_ZOOM, and x and y are below 2 to that power. */
struct web_tile {
    int zoom;
    int64_t x, y;
};

/* Keys sort by zoom, then x, then y. */
typedef LIST(uint64_t) web_tile_keys;

static inline uint64_t web_tile_key(struct web_tile web_tile)
{
    return ((uint64_t)web_tile.zoom << MAX_ZOOM | (uint64_t)web_tile.x) << MAX_ZOOM |
           (uint64_t)web_tile.y;
}

static inline struct web_tile web_tile_of_key(uint64_t key)
{
    const uint64_t mask = (1U << MAX_ZOOM) - 1;
    return (struct web_tile){(int)(key >> 2 * MAX_ZOOM), (int64_t)(key >> MAX_ZOOM & mask),
                             (int64_t)(key & mask)};
}

/* `quarter` is 0 to 3, row by row. */
static inline struct web_tile web_tile_child(struct web_tile web_tile, int quarter)
{
    return (struct web_tile){web_tile.zoom + 1, 2 * web_tile.x + quarter % 2,
                             2 * web_tile.y + quarter / 2};
}

/* `zoom` is at most the piece's own. */
static inline struct web_tile web_tile_ancestor(struct web_tile web_tile, int zoom)
{
    return (struct web_tile){zoom, web_tile.x >> (web_tile.zoom - zoom),
                             web_tile.y >> (web_tile.zoom - zoom)};
}

/* A `last_zoom` past the top stands for the top. */
bool pyramid_levels_init(struct pyramid_levels *levels, struct position size, int64_t web_tile_side,
                         int first_zoom, int last_zoom, struct error *err);
/* The pixels of the picture that the piece shows. Empty if the pyramid has no such piece. */
struct rect web_tile_area(const struct pyramid_levels *levels, struct web_tile web_tile);
/* Whether the piece has a file, unless it is empty. */
bool web_tile_is_wanted(const struct pyramid_levels *levels, struct web_tile web_tile);
char *web_tile_path(struct arena *arena, const char *folder, struct web_tile web_tile);

void web_tile_keys_sort(web_tile_keys *keys);
/* The keys are sorted. */
bool web_tile_keys_have(const web_tile_keys *keys, struct web_tile web_tile);
