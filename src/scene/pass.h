/* pass.h: one layer, ready to say which stamps touch any rectangle, in drawing order.
 * Cells and repeating images answer by arithmetic, objects through an index. */
#pragma once

#include "geometry/rect_index.h"
#include "map/grid.h"
#include "scene/stamp.h"

enum pass_kind {
    PASS_CELLS,   /* a tile layer, with a stamp for each code of its cells */
    PASS_ITEMS,   /* stamps that each have one place, such as those of objects */
    PASS_IMAGE,   /* one stamp, which may repeat */
    PASS_SORTED,  /* the stamps of other passes, ordered by level and sort_y */
    PASS_LATTICE, /* a border or a label on the cells of a grid, whatever they hold */
};

/* A lattice that writes coordinates has a stamp for each of these. */
#define COORDINATE_CHARACTERS "0123456789-,"

struct lattice {
    struct rect cells;
    struct position stride;  /* Only cells at multiples of this are marked. */
    struct affine placement; /* This takes map pixels to the pass's canvas. */
    /* These are the widths of each character and of the longest label, in the pass's pixels. If
     * `advances` is NULL, each cell gets the first stamp in place of its coordinates. */
    const int64_t *advances;
    int64_t longest_label;
};

struct pass {
    enum pass_kind kind;
    struct stamp *stamps;
    size_t stamp_count;

    /* pass_settle() sets these. */
    struct position zoom; /* A pixel of the canvas is this many of the pass's pixels. */
    struct rect bounds;   /* The pass touches nothing outside this. */
    struct rect reach;    /* This is the union of the stamps' reaches, before they are placed. */
    bool has_animation;
    const struct rect_index *index; /* Only PASS_ITEMS has one. */

    /* PASS_CELLS uses these, and PASS_LATTICE uses the grid. */
    struct grid grid;
    const struct cells *cells;
    struct position cell_shift;
    struct position origin; /* The map's origin lies here on the canvas. */
    struct wobble wobble;
    /* Unless this is NULL, it has a bit for each cells_offset(), which is set to hide the cell. */
    const unsigned char *left_out;

    /* PASS_IMAGE uses these. */
    bool repeat_x, repeat_y;

    /* PASS_SORTED uses these. The members share its zoom, and none is of that kind itself. */
    struct pass *members;
    size_t member_count;

    struct lattice lattice;
};

typedef LIST(struct pass) pass_list;

struct stamp_visitor {
    /* `stamp` is to be drawn moved by `shift`. `cell` counts only in a tile layer. */
    void (*visit)(void *context, const struct stamp *stamp, struct position shift,
                  struct position cell);
    void *context;
    uint32_t *found; /* This is scratch space for the scene's `max_items` numbers. */
};

/* Returns the worst fit of anything that the pass draws. */
enum pixel_fit pass_fit(const struct pass *pass);
/* Returns whether any stamp has a blend mode other than the normal one. */
bool pass_blends(const struct pass *pass);
/* Makes the pass read-only and ready to visit. `serial` counts the scene's stamps. */
void pass_settle(struct pass *pass, const struct settling *settling, struct arena *arena,
                 uint64_t *serial);

/* Calls the visitor for the stamps that touch `area`, which is in the pass's pixels. */
void pass_visit(const struct pass *pass, struct rect area, const struct stamp_visitor *visitor);
/* Returns false only if nothing touches `area`. It is quick, however large that is. */
bool pass_may_touch(const struct pass *pass, struct rect area, uint32_t *found);
/* Returns the members of a sorted pass, or else the pass itself, for callers that need no order. */
const struct pass *pass_parts(const struct pass *pass, size_t *count);
