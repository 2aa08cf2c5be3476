#include "webmap/pyramid_levels.h"

#include "files/path.h"

#include <inttypes.h>
#include <stdlib.h>

bool pyramid_layout_init(struct pyramid_layout *layout, struct position size, int64_t piece_side,
                         int first_zoom, int last_zoom, struct error *err)
{
    int top = 0;
    while (piece_side << top < max64(size.x, size.y))
        top++;
    if (top > HIGHEST_ZOOM)
        return FAIL(err,
                    "the pyramid would need zoom %d, past the limit of %d; shrink it with --scale",
                    top, HIGHEST_ZOOM);
    if (first_zoom > top)
        return FAIL(err,
                    "--zoom starts at %d, but a picture of %" PRId64 " x %" PRId64
                    " has levels 0 to %d; enlarge it with --scale for more",
                    first_zoom, size.x, size.y, top);
    *layout =
        (struct pyramid_layout){size, piece_side, top, first_zoom, (int)min64(last_zoom, top)};
    return true;
}

struct rect piece_area(const struct pyramid_layout *layout, struct piece piece)
{
    if (piece.zoom > layout->top_zoom || (piece.x | piece.y) >> piece.zoom)
        return (struct rect){0};
    int64_t side = layout->piece_side << (layout->top_zoom - piece.zoom);
    return rect_intersection(rect_at(piece.x * side, piece.y * side, side, side),
                             rect_at(0, 0, layout->size.x, layout->size.y));
}

bool piece_is_wanted(const struct pyramid_layout *layout, struct piece piece)
{
    return piece.zoom >= layout->first_zoom && piece.zoom <= layout->last_zoom &&
           !rect_is_empty(piece_area(layout, piece));
}

char *piece_path(struct arena *arena, const char *folder, struct piece piece)
{
    return path_join(
        arena, folder,
        arena_format(arena, "%d/%" PRId64 "/%" PRId64 ".png", piece.zoom, piece.x, piece.y));
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void piece_keys_sort(piece_keys *keys)
{
    if (keys->count)
        qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
}

bool piece_keys_have(const piece_keys *keys, struct piece piece)
{
    uint64_t key = piece_key(piece);
    return keys->count && bsearch(&key, keys->items, keys->count, sizeof key, compare_keys);
}
