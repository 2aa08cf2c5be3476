#include "raster/brush_private.h"

#include "raster/blend.h"

#include <string.h>

struct brush *brush_new(const struct scene *scene, const struct kernels *kernels)
{
    struct brush *brush = allocate_unset(1, sizeof *brush);
    brush->kernels = kernels;
    brush->interpolate = scene->filter != FILTER_NEAREST;
    brush->soft_edges = scene->soft_edges;
    brush->outline_buffers_are_clear = false;
    return brush;
}

void brush_apply_row(struct brush *brush, const struct stamp *stamp, uint32_t *out, int64_t count)
{
    if (stamp->mode == BLEND_NORMAL)
        brush->kernels->over(out, brush->row, (size_t)count);
    else
        blend_row(out, brush->row, (size_t)count, stamp->mode, stamp->opacity);
}

/* Each pixel of `source` becomes `zoom` of `out`, whose first is zoomed pixel `start`. */
static void enlarge_row(uint32_t *out, const uint32_t *source, int64_t start, int64_t count,
                        int64_t zoom)
{
    source += start / zoom;
    for (int64_t x = 0, phase = start % zoom; x < count; x++) {
        out[x] = *source;
        phase++;
        if (phase == zoom) {
            phase = 0;
            source++;
        }
    }
}

static void copy_sprite(struct brush *brush, const struct stamp *stamp, struct position zoom,
                        const struct surface *patch)
{
    const struct sprite *sprite = stamp->sprite;
    struct rect part = rect_moved(patch->area, -stamp->corner.x, -stamp->corner.y);
    if (stamp->mode == BLEND_NORMAL && zoom.x * zoom.y == 1) {
        brush->kernels->blit(patch->pixels, patch->stride, sprite, part);
        return;
    }
    for (int64_t y = part.top; y < part.bottom; y++) {
        if (y == part.top || y % zoom.y == 0)
            enlarge_row(brush->row, sprite->pixels + y / zoom.y * sprite->width, part.left,
                        rect_width(part), zoom.x);
        brush_apply_row(brush, stamp, patch->pixels + (y - part.top) * patch->stride,
                        rect_width(part));
    }
}

static void draw_outline(struct brush *brush, const struct stamp *stamp,
                         const struct surface *patch)
{
    /* The buffers are cleared at their first use, so that a scene with no outlines never pays. */
    if (!brush->outline_buffers_are_clear) {
        memset(brush->winding_changes, 0, sizeof brush->winding_changes);
        memset(brush->stroke_cover, 0, sizeof brush->stroke_cover);
        brush->outline_buffers_are_clear = true;
    }
    for (struct rect rows = patch->area; rows.top < patch->area.bottom; rows.top = rows.bottom) {
        rows.bottom = min64(rows.top + MAX_OUTLINE_ROWS, patch->area.bottom);
        struct surface part = surface_part(patch, rows);
        if (stamp->kind == STAMP_STROKE)
            brush_stroke(brush, stamp, &part);
        else
            brush_fill(brush, stamp, &part);
    }
}

static void draw_part(struct brush *brush, const struct stamp *stamp, struct position zoom,
                      const struct surface *patch)
{
    switch (stamp->kind) {
    case STAMP_COPY:
        copy_sprite(brush, stamp, zoom, patch);
        break;
    case STAMP_WARP:
        brush_warp(brush, stamp, patch);
        break;
    case STAMP_FILL_EVEN_ODD:
    case STAMP_FILL_NONZERO:
    case STAMP_STROKE:
        draw_outline(brush, stamp, patch);
        break;
    case STAMP_GROUP:
        for (size_t i = 0; i < stamp->part_count; i++)
            brush_draw(brush, &stamp->parts[i], (struct position){0, 0}, zoom, patch);
        break;
    case STAMP_NOTHING:
        break;
    }
}

void brush_draw(struct brush *brush, const struct stamp *stamp, struct position shift,
                struct position zoom, const struct surface *patch)
{
    struct rect area = rect_intersection(rect_moved(stamp->box, shift.x, shift.y), patch->area);
    if (rect_is_empty(area))
        return;
    struct surface part = surface_part(patch, area);
    part.area = rect_moved(area, -shift.x, -shift.y);
    draw_part(brush, stamp, zoom, &part);
}
