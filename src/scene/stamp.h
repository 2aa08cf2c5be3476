/* stamp.h: one thing to draw: a sprite, or a filled or stroked outline.
 * A stamp is made in canvas pixels, then settled at its pass's zoom. It draws the same pixels
 * wherever it is placed, so one stamp serves every cell that holds its gid. */
#pragma once

#include "base/outline.h"
#include "map/map.h"
#include "scene/sprite.h"

enum stamp_kind {
    STAMP_NOTHING,
    STAMP_COPY, /* a sprite, pixel for pixel */
    STAMP_WARP, /* a sprite, stretched or turned */
    STAMP_FILL_EVEN_ODD,
    STAMP_FILL_NONZERO,
    STAMP_STROKE,
};

struct stamp {
    struct rect box; /* all that it touches */
    enum stamp_kind kind;
    enum blend_mode mode;
    const struct sprite *sprite;
    struct position corner;    /* of a copied sprite */
    struct position half_step; /* what half a pixel more adds to `corner`: 0 or 1 */
    uint64_t look;             /* equal only for stamps that draw the same in their boxes */
    bool opaque;               /* all of `box` becomes opaque, whatever was there */
    uint8_t opacity;           /* that is not already in the sprite */
    uint32_t pixel;            /* of an outline */
    const struct outline *outline;
    struct point radius;     /* of a stroke: output pixels until settled */
    struct affine transform; /* from the sprite's or outline's own coordinates */
};

typedef LIST(struct stamp) stamp_list;

/* How well something fits the canvas's pixels, from best to worst. */
enum pixel_fit { FIT_WHOLE, FIT_SHIFTED, FIT_FREE };

struct settling {
    struct position zoom;
    struct point output_pixel; /* its size in zoomed pixels */
    bool smooth;               /* zoomed sprites are interpolated */
};

/* Tiled's opacity factor, out of 255. */
uint8_t opacity_factor(double opacity);

/* The recipe's part under `transform`. Right-angle turns and mirrors go into the sprite. */
struct stamp stamp_of_image(struct sprite_cache *sprites, struct sprite_recipe recipe,
                            struct affine transform, enum blend_mode mode);
enum pixel_fit stamp_fit(const struct stamp *stamp);
/* `serial` differs for each stamp of a scene. */
void stamp_settle(struct stamp *stamp, const struct settling *settling, uint64_t serial);
