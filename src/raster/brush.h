/* brush.h: draws one stamp on a patch. A pixel's value depends only on where it lies relative to
 * the stamp, never on where the patch ends. A brush belongs to one thread. */
#pragma once

#include "raster/kernels.h"
#include "raster/surface.h"
#include "scene/stamp.h"

/* Its owner sets the first four members. */
struct brush {
    const struct kernels *kernels;
    bool interpolate; /* warped sprites */
    bool soft_edges;
    bool cover_is_clear; /* false at first */
    uint32_t row[LONGEST_PATCH_ROW];
    /* For outlines; `cover` is all zero between stamps. */
    int32_t cover[2 * PATCH_PIXELS];
    uint32_t covered[PATCH_PIXELS + 1];
};

/* Draws whatever of the stamp, moved by `shift`, falls on `patch`. */
void brush_draw(struct brush *brush, const struct stamp *stamp, struct position shift,
                struct position zoom, const struct surface *patch);

/* The rest is for brush_draw(). A patch is in the stamp's own coordinates, and within its box. */

/* Blends `row` into `count` pixels as the stamp says. */
void brush_apply_row(struct brush *brush, const struct stamp *stamp, uint32_t *out, int64_t count);
void brush_warp(struct brush *brush, const struct stamp *stamp, const struct surface *patch);
void brush_fill(struct brush *brush, const struct stamp *stamp, const struct surface *patch);
void brush_stroke(struct brush *brush, const struct stamp *stamp, const struct surface *patch);
