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

/* What a stamp shows. Members that do not apply are zero. */
struct stamp_source {
    const struct map *map;
    const struct layer *layer;
    const struct object *object;
    uint32_t gid; /* with its flags */
    const struct tileset *tileset;
    const struct tile *animated; /* the tile, if it has frames */
    const char *sprite;          /* the path of an image that the options add */
    int32_t level;
    double sort_y; /* the y of its base, in canvas pixels from where the stamp is placed */
};

struct stamp {
    struct rect box; /* all that it touches */
    /* The same, in any frame of its animation. Only an animated tile's is set before settling. */
    struct rect reach;
    enum stamp_kind kind;
    enum blend_mode mode;
    const struct sprite *sprite;
    struct position corner;    /* of a copied sprite */
    struct position half_step; /* what half a pixel more adds to `corner`: 0 or 1 */
    uint64_t content_hash;     /* equal only for stamps that draw the same in their boxes */
    bool opaque;               /* all of `box` becomes opaque, whatever was there */
    uint8_t opacity;           /* that is not already in the sprite */
    uint32_t pixel;            /* of an outline */
    const struct outline *outline;
    struct point radius;     /* of a stroke: output pixels until settled */
    struct affine transform; /* from the sprite's or outline's own coordinates */
    struct stamp *parts;     /* of a group */
    size_t part_count;
    const struct stamp_source *source; /* NULL for an overlay */
};

typedef LIST(struct stamp) stamp_list;

/* How well something fits the canvas's pixels, from best to worst. */
enum pixel_fit { FIT_WHOLE, FIT_SHIFTED, FIT_FREE };

struct settling {
    struct position zoom;
    struct point output_pixel; /* its size in zoomed pixels */
    bool smooth;               /* zoomed sprites are interpolated */
};

/* One segment of the stamp's outline, where it is drawn. */
static inline struct segment stamp_segment(const struct stamp *stamp, size_t index)
{
    struct segment segment = stamp->outline->segments[index];
    return (struct segment){affine_apply(stamp->transform, segment.from),
                            affine_apply(stamp->transform, segment.to)};
}

/* Tiled's opacity factor, out of 255. */
uint8_t opacity_factor(double opacity);

/* Whether `m` only moves whole pixels about, and if so how. */
bool find_flips(struct affine m, uint16_t *flips);
/* The recipe's part under `transform`. Right-angle turns and mirrors go into the sprite. */
struct stamp stamp_of_image(struct sprite_cache *sprites, struct sprite_recipe recipe,
                            struct affine transform, enum blend_mode mode);
/* One stamp for all of `parts`, which are outlines. It frees the list. */
struct stamp stamp_of_group(struct arena *arena, stamp_list parts);
enum pixel_fit stamp_fit(const struct stamp *stamp);
/* `serial` differs for each stamp of a scene. */
void stamp_settle(struct stamp *stamp, const struct settling *settling, uint64_t serial);
