/* surface.h: borrowed premultiplied pixels that show one rectangle of a larger picture. */
#pragma once

#include "geometry/geometry.h"

#include <string.h>

/* Drawing goes patch by patch, so that its buffers have a fixed size and stay in cache. */
enum { PATCH_PIXELS = 32768, MAX_PATCH_WIDTH = 2048 };

struct surface {
    uint32_t *pixels; /* This points at the top-left of `area`. */
    ptrdiff_t stride; /* in pixels */
    struct rect area;
};

static inline bool is_patch(struct rect area)
{
    return rect_width(area) <= MAX_PATCH_WIDTH && rect_area(area) <= PATCH_PIXELS;
}

static inline struct surface surface_of(uint32_t *pixels, struct rect area)
{
    return (struct surface){pixels, rect_width(area), area};
}

static inline uint32_t *surface_at(const struct surface *surface, int64_t x, int64_t y)
{
    return surface->pixels + (y - surface->area.top) * surface->stride + (x - surface->area.left);
}

static inline struct surface surface_part(const struct surface *surface, struct rect area)
{
    return (struct surface){surface_at(surface, area.left, area.top), surface->stride, area};
}

static inline void surface_halve(const struct surface *surface, bool across_width,
                                 struct surface halves[2])
{
    struct rect areas[2];
    rect_halve(surface->area, across_width, areas);
    halves[0] = surface_part(surface, areas[0]);
    halves[1] = surface_part(surface, areas[1]);
}

static inline void surface_fill(const struct surface *surface, uint32_t pixel)
{
    /* Most patches are cleared whole, which the C library does faster. */
    if (!pixel && surface->stride == rect_width(surface->area) && !rect_is_empty(surface->area)) {
        memset(surface->pixels, 0, (size_t)rect_area(surface->area) * sizeof pixel);
        return;
    }
    for (int64_t y = surface->area.top; y < surface->area.bottom; y++) {
        uint32_t *row = surface_at(surface, surface->area.left, y);
        for (int64_t x = 0, width = rect_width(surface->area); x < width; x++)
            row[x] = pixel;
    }
}
