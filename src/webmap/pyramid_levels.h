/* pyramid_levels.h: the levels and pieces of a pyramid, and their names. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "geometry/geometry.h"

enum {
    USUAL_PIECE_SIDE = 256,
    SHORTEST_PIECE_SIDE = 16,
    LONGEST_PIECE_SIDE = 2048,
    HIGHEST_ZOOM = 29,
};

struct pyramid_layout {
    struct position size; /* of the picture, which the top zoom shows 1:1 */
    int64_t piece_side;   /* even */
    int top_zoom;
    int first_zoom, last_zoom; /* the levels that are written */
};

/* Its zoom is at most HIGHEST_ZOOM, and x and y are below 2 to that power. */
struct piece {
    int zoom;
    int64_t x, y;
};

/* Keys sort by zoom, then x, then y. */
typedef LIST(uint64_t) piece_keys;

static inline uint64_t piece_key(struct piece piece)
{
    return ((uint64_t)piece.zoom << HIGHEST_ZOOM | (uint64_t)piece.x) << HIGHEST_ZOOM |
           (uint64_t)piece.y;
}

static inline struct piece piece_of_key(uint64_t key)
{
    const uint64_t mask = (1U << HIGHEST_ZOOM) - 1;
    return (struct piece){(int)(key >> 2 * HIGHEST_ZOOM), (int64_t)(key >> HIGHEST_ZOOM & mask),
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

/* A `last_zoom` past the top stands for the top. */
bool pyramid_layout_init(struct pyramid_layout *layout, struct position size, int64_t piece_side,
                         int first_zoom, int last_zoom, struct error *err);
/* The pixels of the picture that the piece shows. Empty if the pyramid has no such piece. */
struct rect piece_area(const struct pyramid_layout *layout, struct piece piece);
/* Whether the piece has a file, unless it is empty. */
bool piece_is_wanted(const struct pyramid_layout *layout, struct piece piece);
char *piece_path(struct arena *arena, const char *folder, struct piece piece);

void piece_keys_sort(piece_keys *keys);
/* The keys are sorted. */
bool piece_keys_have(const piece_keys *keys, struct piece piece);
