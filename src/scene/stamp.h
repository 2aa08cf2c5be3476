/* stamp.h: one thing to draw: a sprite, or a filled or stroked outline.
 * A stamp is made in canvas pixels, then settled at its pass's zoom. It draws the same pixels
 * wherever it is placed, so one stamp serves every cell that holds its gid. */
#pragma once

#include "geometry/outline.h"
#include "map/map.h"
#include "scene/sprite.h"

enum stamp_kind {
    STAMP_NOTHING,
    STAMP_COPY, /* a sprite, pixel for pixel */
    STAMP_WARP, /* a sprite, stretched or turned */
    STAMP_FILL_EVEN_ODD,
    STAMP_FILL_NONZERO,
    STAMP_STROKE,
    STAMP_GROUP, /* several others, in order */
};

/* A source says what a stamp shows. Members that do not apply are zero. */
struct stamp_source {
    const struct map *map;
    const struct layer *layer;
    const struct object *object;
    uint32_t gid; /* This includes the flags. */
    const struct tileset *tileset;
    const struct tile *animated; /* This is the tile, if it has frames. */
    const char *sprite;          /* This is the path of an image that the options add. */
    int32_t level;
    /* Within a level, depth follows this: the y of the base, in canvas pixels from where the stamp
     * is placed. */
    double sort_y;
};

struct stamp {
    struct rect box; /* The stamp touches nothing outside this. */
    /* This holds the boxes of all the frames of its animation. Only an animated tile has it set
     * before it is settled. */
    struct rect reach;
    enum stamp_kind kind;
    enum blend_mode mode;

    const struct sprite *sprite;
    /* A copied sprite starts at `corner`. Placing it half a pixel farther adds `half_step`, which
     * is 0 or 1. */
    struct position corner, half_step;
    uint64_t content_hash; /* Stamps with equal hashes draw the same in their boxes. */
    bool opaque;           /* All of `box` becomes opaque, whatever was there. */
    uint8_t opacity;       /* This is applied as the sprite is drawn, on top of any that it has. */

    uint32_t pixel; /* An outline is painted in this premultiplied colour. */
    const struct outline *outline;
    /* A stroke's pen has this radius, in output pixels at first and in the pass's once settled. */
    struct point radius;

    struct affine transform; /* This places the sprite or the outline. */
    struct stamp *parts;     /* Only a group has these. */
    size_t part_count;
    const struct stamp_source *source; /* This is NULL for an overlay. */
};

typedef LIST(struct stamp) stamp_list;

/* These say how well something fits the canvas's pixels, from best to worst. */
enum pixel_fit {
    FIT_WHOLE,   /* a sprite that is copied to whole pixels */
    FIT_SHIFTED, /* a sprite that is copied, but lies between pixels */
    FIT_FREE,    /* an outline, or a sprite that is stretched or turned */
};

struct settling {
    struct position zoom;
    struct point output_pixel; /* An output pixel is this many zoomed pixels. */
    bool smooth;               /* Zoomed sprites are interpolated. */
};

/* Returns one segment of the stamp's outline, where it is drawn. */
static inline struct segment stamp_segment(const struct stamp *stamp, size_t index)
{
    struct segment segment = stamp->outline->segments[index];
    return (struct segment){affine_apply(stamp->transform, segment.from),
                            affine_apply(stamp->transform, segment.to)};
}

/* Turns an opacity from 0 to 1 into a factor out of 255, rounding as Tiled does. */
uint8_t opacity_factor(double opacity);
/* Returns a recipe for the whole bitmap, in the tint of `layer` unless that is NULL. */
struct sprite_recipe layer_recipe(const struct layer *layer, const struct bitmap *bitmap,
                                  double opacity);

/* Returns whether `m` only shifts, mirrors and turns by right angles, and if so sets `flips`. */
bool find_flips(struct affine m, uint16_t *flips);
/* Makes a stamp of the recipe's part. Right-angle turns and mirrors go into the sprite itself. */
struct stamp stamp_of_image(struct sprite_cache *sprites, struct sprite_recipe recipe,
                            struct affine transform, enum blend_mode mode);
/* Makes one stamp of all the `parts`, which are outlines, and frees their list. */
struct stamp stamp_of_group(struct arena *arena, stamp_list parts);
/* These three need the stamp's sprite to be finished. */
bool stamp_is_blank(const struct stamp *stamp);
enum pixel_fit stamp_fit(const struct stamp *stamp);
/* Zooms the stamp, and works out its boxes and its hash. `serial` must differ for each stamp of a
 * scene. */
void stamp_settle(struct stamp *stamp, const struct settling *settling, uint64_t serial);
