/* pyramid_levels.h: the levels and web tiles of a pyramid, and their names. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "codec/format.h"
#include "geometry/geometry.h"

enum {
    USUAL_WEB_TILE_SIDE = 256,
    MIN_WEB_TILE_SIDE = 16,
    MAX_WEB_TILE_SIDE = 2048,
    MAX_ZOOM = 29,
};

struct pyramid_levels {
    struct position size;  /* It is the picture's, which the top zoom shows 1:1. */
    int64_t web_tile_side; /* It is even. */
    int top_zoom;
    int first_zoom, last_zoom; /* Only these levels are written. */
};

/* Its zoom is at most MAX_ZOOM, and x and y are below 2 to that power. */
struct web_tile {
    int zoom;
    int64_t x, y;
};

/* A web tile that has a file, as a page lists it. */
struct listed_tile {
    uint64_t key;
    uint32_t hash; /* It changes with the file's content. */
};

typedef LIST(struct listed_tile) listed_tiles;

/* Keys sort by zoom, then x, then y. */
static inline uint64_t web_tile_key(struct web_tile tile)
{
    return ((uint64_t)tile.zoom << MAX_ZOOM | (uint64_t)tile.x) << MAX_ZOOM | (uint64_t)tile.y;
}

static inline struct web_tile web_tile_of_key(uint64_t key)
{
    const uint64_t mask = (1U << MAX_ZOOM) - 1;
    return (struct web_tile){(int)(key >> 2 * MAX_ZOOM), (int64_t)(key >> MAX_ZOOM & mask),
                             (int64_t)(key & mask)};
}

/* `quarter` is 0 to 3, row by row. */
static inline struct web_tile web_tile_child(struct web_tile tile, int quarter)
{
    return (struct web_tile){tile.zoom + 1, 2 * tile.x + quarter % 2, 2 * tile.y + quarter / 2};
}

/* `zoom` is at most the web tile's own. */
static inline struct web_tile web_tile_ancestor(struct web_tile tile, int zoom)
{
    return (struct web_tile){zoom, tile.x >> (tile.zoom - zoom), tile.y >> (tile.zoom - zoom)};
}

/* Returns the zoom that shows a picture of that size 1:1. */
int pyramid_top_zoom(struct position size, int64_t web_tile_side);
/* A `last_zoom` past the top stands for the top. */
bool pyramid_levels_init(struct pyramid_levels *levels, struct position size, int64_t web_tile_side,
                         int first_zoom, int last_zoom, struct error *err);
/* Returns the pixels of the picture that the web tile shows, which are none if the pyramid has no
 * such web tile. */
struct rect web_tile_area(const struct pyramid_levels *levels, struct web_tile tile);
/* Whether the web tile has a file, unless it is empty. */
bool web_tile_is_wanted(const struct pyramid_levels *levels, struct web_tile tile);
char *web_tile_path(struct arena *arena, const char *folder, struct web_tile tile,
                    enum image_format format);

enum { WEB_TILE_FORMAT_COUNT = 3 };
extern const enum image_format web_tile_formats[WEB_TILE_FORMAT_COUNT];

const char *web_tile_extension(enum image_format format);
/* Returns false unless web tiles are written with exactly that extension. */
bool web_tile_format_find(const char *extension, enum image_format *format);

void listed_tiles_sort(listed_tiles *tiles);
/* The list is sorted. Returns NULL if it lacks the tile. */
const struct listed_tile *listed_tiles_find(const listed_tiles *tiles, struct web_tile tile);
