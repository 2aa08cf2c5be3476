/* levels.h: the zoom levels of a pyramid, and the names of its pieces. A piece is one of the
 * square images that a level is cut into, which other web maps call a tile. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "codec/format.h"
#include "geometry/geometry.h"

enum {
    USUAL_PIECE_SIDE = 256,
    MIN_PIECE_SIDE = 16,
    MAX_PIECE_SIDE = 2048,
    MAX_ZOOM = 29,
};

struct pyramid_levels {
    struct position size; /* It is the picture's, which the top zoom shows 1:1. */
    int64_t piece_side;   /* It is even. */
    int top_zoom;
    int first_zoom, last_zoom; /* Only these levels are written. */
};

/* Its zoom is at most MAX_ZOOM, and x and y are below 2 to that power. */
struct piece {
    int zoom;
    int64_t x, y;
};

/* A piece that has a file, as a page lists it. */
struct listed_piece {
    uint64_t key;
    uint32_t hash; /* It changes with the file's content. */
};

typedef LIST(struct listed_piece) listed_pieces;

/* Keys sort by zoom, then x, then y. */
static inline uint64_t piece_key(struct piece piece)
{
    return ((uint64_t)piece.zoom << MAX_ZOOM | (uint64_t)piece.x) << MAX_ZOOM | (uint64_t)piece.y;
}

static inline struct piece piece_of_key(uint64_t key)
{
    const uint64_t mask = (1U << MAX_ZOOM) - 1;
    return (struct piece){(int)(key >> 2 * MAX_ZOOM), (int64_t)(key >> MAX_ZOOM & mask),
                          (int64_t)(key & mask)};
}

/* `quarter` is 0 to 3, row by row. */
static inline struct piece piece_child(struct piece piece, int quarter)
{
    return (struct piece){piece.zoom + 1, 2 * piece.x + quarter % 2, 2 * piece.y + quarter / 2};
}

/* `zoom` is at most the piece's own. */
static inline struct piece piece_ancestor(struct piece piece, int zoom)
{
    return (struct piece){zoom, piece.x >> (piece.zoom - zoom), piece.y >> (piece.zoom - zoom)};
}

/* A `last_zoom` past the top stands for the top, and so does a `first_zoom` if `may_be_small`. */
bool pyramid_levels_init(struct pyramid_levels *levels, struct position size, int64_t piece_side,
                         int first_zoom, int last_zoom, bool may_be_small, struct error *err);
/* Returns the pixels of the picture that the piece shows, which are none if the pyramid has no
 * such piece. */
struct rect piece_area(const struct pyramid_levels *levels, struct piece piece);
/* Whether the piece has a file, unless it is empty. */
bool piece_is_wanted(const struct pyramid_levels *levels, struct piece piece);
char *piece_path(struct arena *arena, const char *folder, struct piece piece,
                 enum image_format format);

const char *piece_extension(enum image_format format);
/* Returns false unless pieces are written with exactly that extension. */
bool piece_format_find(const char *extension, enum image_format *format);

void listed_pieces_sort(listed_pieces *pieces);
/* The list must be sorted. */
bool listed_pieces_have(const listed_pieces *pieces, struct piece piece);
