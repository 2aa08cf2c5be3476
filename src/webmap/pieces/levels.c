#include "webmap/pieces/levels.h"

#include "files/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool pyramid_levels_init(struct pyramid_levels *levels, struct position size, int64_t piece_side,
                         int first_zoom, int last_zoom, bool may_be_small, struct error *err)
{
    int top = 0;
    while (piece_side << top < max64(size.x, size.y))
        top++;
    if (top > MAX_ZOOM)
        return FAIL_AS(err, ERROR_TOO_MANY_ZOOMS,
                       "the pyramid would need zoom %d, past the limit of %d", top, MAX_ZOOM);
    if (first_zoom > top && !may_be_small)
        return FAIL_AS(err, ERROR_TOO_FEW_ZOOMS,
                       "%s starts at %d, but a picture of %" PRId64 " x %" PRId64
                       " has levels 0 to %d",
                       setting_name(SETTING_ZOOM), first_zoom, size.x, size.y, top);
    *levels = (struct pyramid_levels){.size = size,
                                      .piece_side = piece_side,
                                      .top_zoom = top,
                                      .first_zoom = (int)min64(first_zoom, top),
                                      .last_zoom = (int)min64(last_zoom, top)};
    return true;
}

struct rect piece_area(const struct pyramid_levels *levels, struct piece piece)
{
    if (piece.zoom > levels->top_zoom || (piece.x | piece.y) >> piece.zoom)
        return (struct rect){0};
    int64_t side = levels->piece_side << (levels->top_zoom - piece.zoom);
    return rect_intersection(rect_at(piece.x * side, piece.y * side, side, side),
                             rect_at(0, 0, levels->size.x, levels->size.y));
}

bool piece_is_wanted(const struct pyramid_levels *levels, struct piece piece)
{
    return piece.zoom >= levels->first_zoom && piece.zoom <= levels->last_zoom &&
           !rect_is_empty(piece_area(levels, piece));
}

char *piece_path(struct arena *arena, const char *folder, struct piece piece,
                 enum image_format format)
{
    const char *name = arena_format(arena, "%d/%" PRId64 "/%" PRId64 ".%s", piece.zoom, piece.x,
                                    piece.y, piece_extension(format));
    return path_join(arena, folder, name);
}

const char *piece_extension(enum image_format format)
{
    return image_format_get(format)->extensions[0];
}

bool piece_format_find(const char *extension, enum image_format *format)
{
    static const enum image_format formats[] = {FORMAT_PNG, FORMAT_WEBP, FORMAT_JPEG};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!strcmp(extension, piece_extension(formats[i]))) {
            *format = formats[i];
            return true;
        }
    }
    return false;
}

static int compare_keys(const void *left, const void *right)
{
    const struct listed_piece *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

void listed_pieces_sort(listed_pieces *pieces)
{
    LIST_SORT(*pieces, compare_keys);
}

bool listed_pieces_have(const listed_pieces *pieces, struct piece piece)
{
    struct listed_piece wanted = {.key = piece_key(piece)};
    return pieces->count &&
           bsearch(&wanted, pieces->items, pieces->count, sizeof wanted, compare_keys);
}
