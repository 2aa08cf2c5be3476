#include "webmap/tiles/pyramid_levels.h"

#include "files/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int pyramid_top_zoom(struct position size, int64_t web_tile_side)
{
    int top = 0;
    while (web_tile_side << top < max64(size.x, size.y))
        top++;
    return top;
}

bool pyramid_levels_init(struct pyramid_levels *levels, struct position size, int64_t web_tile_side,
                         int first_zoom, int last_zoom, struct error *err)
{
    int top = pyramid_top_zoom(size, web_tile_side);
    if (top > MAX_ZOOM)
        return FAIL_AS(err, ERROR_TOO_MANY_ZOOMS,
                       "the pyramid would need zoom %d, past the limit of %d", top, MAX_ZOOM);
    if (first_zoom > top)
        return FAIL_AS(err, ERROR_TOO_FEW_ZOOMS,
                       "%s starts at %d, but a picture of %" PRId64 " x %" PRId64
                       " has levels 0 to %d",
                       setting_name(SETTING_ZOOM), first_zoom, size.x, size.y, top);
    *levels = (struct pyramid_levels){.size = size,
                                      .web_tile_side = web_tile_side,
                                      .top_zoom = top,
                                      .first_zoom = first_zoom,
                                      .last_zoom = (int)min64(last_zoom, top)};
    return true;
}

struct rect web_tile_area(const struct pyramid_levels *levels, struct web_tile tile)
{
    if (tile.zoom > levels->top_zoom || (tile.x | tile.y) >> tile.zoom)
        return (struct rect){0};
    int64_t side = levels->web_tile_side << (levels->top_zoom - tile.zoom);
    return rect_intersection(rect_at(tile.x * side, tile.y * side, side, side),
                             rect_at(0, 0, levels->size.x, levels->size.y));
}

bool web_tile_is_wanted(const struct pyramid_levels *levels, struct web_tile tile)
{
    return tile.zoom >= levels->first_zoom && tile.zoom <= levels->last_zoom &&
           !rect_is_empty(web_tile_area(levels, tile));
}

char *web_tile_path(struct arena *arena, const char *folder, struct web_tile tile,
                    enum image_format format)
{
    const char *name = arena_format(arena, "%d/%" PRId64 "/%" PRId64 ".%s", tile.zoom, tile.x,
                                    tile.y, web_tile_extension(format));
    return path_join(arena, folder, name);
}

const enum image_format web_tile_formats[WEB_TILE_FORMAT_COUNT] = {FORMAT_PNG, FORMAT_WEBP,
                                                                   FORMAT_JPEG};

const char *web_tile_extension(enum image_format format)
{
    return image_format_get(format)->extensions[0];
}

bool web_tile_format_find(const char *extension, enum image_format *format)
{
    for (size_t i = 0; i < WEB_TILE_FORMAT_COUNT; i++) {
        if (!strcmp(extension, web_tile_extension(web_tile_formats[i]))) {
            *format = web_tile_formats[i];
            return true;
        }
    }
    return false;
}

static int compare_keys(const void *left, const void *right)
{
    const struct listed_tile *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

void listed_tiles_sort(listed_tiles *tiles)
{
    if (tiles->count)
        qsort(tiles->items, tiles->count, sizeof *tiles->items, compare_keys);
}

const struct listed_tile *listed_tiles_find(const listed_tiles *tiles, struct web_tile tile)
{
    struct listed_tile wanted = {.key = web_tile_key(tile)};
    if (!tiles->count)
        return NULL;
    return bsearch(&wanted, tiles->items, tiles->count, sizeof wanted, compare_keys);
}
