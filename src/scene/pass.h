/* pass.h: one layer, ready to say which stamps touch any rectangle, in drawing order.
 * Cells and repeating images answer by arithmetic, objects through an index. */
#pragma once

#include "geometry/rect_index.h"
#include "map/grid.h"
#include "scene/stamp.h"

enum pass_kind {
    PASS_CELLS,
    PASS_ITEMS,
    PASS_IMAGE,
    PASS_SORTED,  /* other passes, mingled by level and sort_y */
    PASS_LATTICE, /* a mark on the cells of a grid, whatever they hold */
};

/* A lattice that writes coordinates has a stamp for each of these. */
#define COORDINATE_CHARACTERS "0123456789-,"

struct lattice {
    struct rect cells;
    struct position stride;  /* only cells at multiples of this are marked */
    struct affine placement; /* from map pixels to the pass's canvas */
    /* The width of each character, in the pass's pixels. NULL if the mark is the first stamp. */
    const int64_t *advances;
    int64_t longest_label;
};

struct pass {
    enum pass_kind kind;
    struct position zoom; /* the pass's pixels to one of the canvas */
    struct rect bounds;   /* all that it touches */
    struct stamp *stamps; /* one for each code of the cells, each item, or the image */
    size_t stamp_count;
    struct rect reach; /* the box round all the stamps */
    bool animated;     /* any of them */

    /* Cells */
    struct grid grid;
    const struct cells *cells;
    struct position cell_shift;
    struct position origin; /* of the map, on the canvas */
    struct wobble wobble;
    const unsigned char *left_out; /* a bit for each of the cells' offsets; may be NULL */

    /* Items */
    const struct rect_index *index;

    /* An image */
    bool repeat_x, repeat_y;

    /* Sorted passes. They have this one's zoom, and are not sorted ones themselves. */
    struct pass *members;
    size_t member_count;

    struct lattice lattice; /* on `grid` */
};

typedef LIST(struct pass) pass_list;

struct stamp_visitor {
    /* `stamp` is to be drawn moved by `shift`. `cell` counts only in a tile layer. */
    void (*visit)(void *context, const struct stamp *stamp, struct position shift,
                  struct position cell);
    void *context;
    uint32_t *found; /* scratch space, as long as the longest list of items */
};

enum pixel_fit pass_fit(const struct pass *pass);
/* Whether any of it is blended otherwise than normally. */
bool pass_blends(const struct pass *pass);
/* Makes the pass read-only and ready to visit. `serial` counts the scene's stamps. */
void pass_settle(struct pass *pass, const struct settling *settling, struct arena *arena,
                 uint64_t *serial);

void pass_visit(const struct pass *pass, struct rect area, const struct stamp_visitor *visitor);
/* False only if nothing touches `area`. Quick, however large that is. */
bool pass_may_touch(const struct pass *pass, struct rect area, uint32_t *found);
/* The members of a sorted pass, or else the pass itself: for those who need no order. */
const struct pass *pass_parts(const struct pass *pass, size_t *count);
