/* pass.h: one layer, ready to say which stamps touch any rectangle, in drawing order.
 * Cells and repeating images answer by arithmetic, objects through an index. */
#pragma once

#include "base/rect_index.h"
#include "scene/grid.h"
#include "scene/stamp.h"

enum pass_kind { PASS_CELLS, PASS_ITEMS, PASS_IMAGE };

struct pass {
    enum pass_kind kind;
    struct position zoom; /* the pass's pixels to one of the canvas */
    struct rect bounds;   /* all that it touches */
    struct stamp *stamps; /* one for each code of the cells, each item, or the image */
    size_t stamp_count;
    struct rect reach; /* the box round all the stamps */

    /* Cells */
    struct grid grid;
    const struct cells *cells;
    struct position cell_shift;
    struct position origin; /* of the map, on the canvas */
    struct wobble wobble;

    /* Items */
    const struct rect_index *index;

    /* An image */
    bool repeat_x, repeat_y;
};

struct stamp_visitor {
    /* `stamp` is to be drawn moved by `x`,`y`. */
    void (*visit)(void *context, const struct stamp *stamp, int64_t x, int64_t y);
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
