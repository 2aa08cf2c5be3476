#include "webmap/pyramid_levels.h"

#include "files/path.h"

#include <inttypes.h>
#include <stdlib.h>

bool pyramid_levels_init(struct pyramid_levels *levels, struct position size, int64_t web_tile_side,
                         int first_zoom, int last_zoom, struct error *err)
{
    int top = 0;
    while (web_tile_side << top < max64(size.x, size.y))
        top++;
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

char *web_tile_path(struct arena *arena, const char *folder, struct web_tile tile)
{
    return path_join(
        arena, folder,
        arena_format(arena, "%d/%" PRId64 "/%" PRId64 ".png", tile.zoom, tile.x, tile.y));
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void web_tile_keys_sort(web_tile_keys *keys)
{
    if (keys->count)
        qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
}

bool web_tile_keys_have(const web_tile_keys *keys, struct web_tile tile)
{
    uint64_t key = web_tile_key(tile);
    return keys->count && bsearch(&key, keys->items, keys->count, sizeof key, compare_keys);
}
