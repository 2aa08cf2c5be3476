/* brush_private.h: the parts of brush_draw(), one for each kind of stamp. Here a patch is in the
 * stamp's own coordinates, and within its box. */
#pragma once

#include "raster/brush.h"

/* An outline is drawn on at most this many rows at a time. */
enum { MAX_OUTLINE_ROWS = 256 };

struct brush {
    const struct kernels *kernels;
    bool interpolate; /* Stretched and turned sprites are interpolated. */
    bool soft_edges;
    bool outline_buffers_are_clear;
    uint32_t row[MAX_PATCH_WIDTH];
    /* Once they have been cleared, each fill and stroke leaves these all zero. */
    int32_t winding_changes[PATCH_PIXELS + MAX_OUTLINE_ROWS];
    uint8_t stroke_cover[PATCH_PIXELS + SPARE_COVERS];
};

/* Blends the brush's `row` into `count` pixels as the stamp says. */
void brush_apply_row(struct brush *brush, const struct stamp *stamp, uint32_t *out, int64_t count);
void brush_warp(struct brush *brush, const struct stamp *stamp, const struct surface *patch);
/* These two always blend normally. */
void brush_fill(struct brush *brush, const struct stamp *stamp, const struct surface *patch);
void brush_stroke(struct brush *brush, const struct stamp *stamp, const struct surface *patch);
