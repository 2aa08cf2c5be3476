#include "scene/stamp.h"

#include "base/intern_table.h"

#include <math.h>
#include <stdlib.h>

uint8_t opacity_factor(double opacity)
{
    return (uint8_t)(255 * clamp64(floor64(256 * opacity), 0, 256) >> 8);
}

struct sprite_recipe layer_recipe(const struct layer *layer, const struct bitmap *bitmap,
                                  double opacity)
{
    struct sprite_recipe recipe = {
        .bitmap = bitmap,
        .part = rect_at(0, 0, bitmap->width, bitmap->height),
        .copies = {1, 1},
        .opacity = opacity_factor(opacity),
    };
    for (int channel = 0; channel < 4; channel++)
        recipe.tint[channel] = layer ? (uint32_t)lround(layer->tint[channel] * TINT_ONE) : TINT_ONE;
    return recipe;
}

static bool is_near(double value, double wanted)
{
    return fabs(value - wanted) < 1e-9;
}

bool find_flips(struct affine m, uint16_t *flips)
{
    bool transposes = is_near(m.xx, 0) && is_near(m.yy, 0);
    double x = transposes ? m.xy : m.xx;
    double y = transposes ? m.yx : m.yy;
    bool keeps_axes = is_near(m.xy, 0) && is_near(m.yx, 0);
    bool keeps_size = is_near(fabs(x), 1) && is_near(fabs(y), 1);
    if (!(transposes || keeps_axes) || !keeps_size)
        return false;
    *flips = transposes ? SPRITE_TRANSPOSE : 0;
    if (x < 0)
        *flips |= SPRITE_MIRROR_X;
    if (y < 0)
        *flips |= SPRITE_MIRROR_Y;
    return true;
}

struct stamp stamp_of_image(struct sprite_cache *sprites, struct sprite_recipe recipe,
                            struct affine transform, enum blend_mode mode)
{
    struct stamp stamp = {.kind = STAMP_WARP, .mode = mode, .opacity = 255, .transform = transform};
    if (mode != BLEND_NORMAL) {
        stamp.opacity = (uint8_t)recipe.opacity;
        recipe.opacity = 255;
    }
    if (find_flips(transform, &recipe.flips)) {
        struct point far = affine_apply(transform, point_of(rect_size(recipe.part)));
        stamp.kind = STAMP_COPY;
        stamp.transform = affine_shift(fmin(transform.dx, far.x), fmin(transform.dy, far.y));
    }
    stamp.sprite = sprite_cache_get(sprites, &recipe);
    struct affine inverse;
    if (!affine_invert(transform, &inverse))
        stamp.kind = STAMP_NOTHING;
    return stamp;
}

struct stamp stamp_of_group(struct arena *arena, stamp_list parts)
{
    struct stamp group = {
        .kind = parts.count ? STAMP_GROUP : STAMP_NOTHING,
        .parts = arena_copy(arena, parts.items, parts.count, sizeof *parts.items),
        .part_count = parts.count,
    };
    free(parts.items);
    return group;
}

bool stamp_is_blank(const struct stamp *stamp)
{
    return stamp->kind == STAMP_NOTHING || (stamp->sprite && rect_is_empty(stamp->sprite->content));
}

enum pixel_fit stamp_fit(const struct stamp *stamp)
{
    if (stamp_is_blank(stamp))
        return FIT_WHOLE;
    if (stamp->kind != STAMP_COPY)
        return FIT_FREE;
    double x = stamp->transform.dx, y = stamp->transform.dy;
    return x == floor(x) && y == floor(y) ? FIT_WHOLE : FIT_SHIFTED;
}

static void settle_copy(struct stamp *stamp, struct position zoom)
{
    double x = stamp->transform.dx, y = stamp->transform.dy;
    stamp->corner = (struct position){floor64(x + 0.5), floor64(y + 0.5)};
    stamp->half_step =
        (struct position){floor64(x + 1) - stamp->corner.x, floor64(y + 1) - stamp->corner.y};
    stamp->box =
        rect_moved(rect_magnified(stamp->sprite->content, zoom), stamp->corner.x, stamp->corner.y);
    stamp->opaque = stamp->sprite->opaque && stamp->mode == BLEND_NORMAL;
    uint64_t manner = (uint64_t)zoom.x << 40 | (uint64_t)zoom.y << 16 | (uint64_t)stamp->mode << 8 |
                      stamp->opacity;
    stamp->content_hash = hash_mix(hash_mix(1, stamp->sprite->serial), manner);
}

void stamp_settle(struct stamp *stamp, const struct settling *settling, uint64_t serial)
{
    struct position zoom = settling->zoom;
    stamp->transform = affine_then(stamp->transform, affine_scale((double)zoom.x, (double)zoom.y));
    stamp->content_hash = hash_mix(0, serial);
    if (stamp_is_blank(stamp))
        stamp->kind = STAMP_NOTHING;
    if (stamp->kind == STAMP_COPY && settling->smooth && zoom.x * zoom.y > 1)
        stamp->kind = STAMP_WARP;

    if (stamp->kind == STAMP_COPY) {
        settle_copy(stamp, zoom);
    } else if (stamp->kind == STAMP_WARP) {
        /* The margin is for soft edges. */
        struct rect all = rect_at(0, 0, stamp->sprite->width, stamp->sprite->height);
        stamp->box = rect_grown(rect_transformed(all, stamp->transform), 2, 2);
    } else if (stamp->kind == STAMP_GROUP) {
        for (size_t i = 0; i < stamp->part_count; i++) {
            stamp_settle(&stamp->parts[i], settling, serial);
            stamp->box = rect_union(stamp->box, stamp->parts[i].box);
        }
    } else if (stamp->kind != STAMP_NOTHING) {
        const struct outline *outline = stamp->outline;
        stamp->radius.x *= settling->output_pixel.x;
        stamp->radius.y *= settling->output_pixel.y;
        struct rect box = rect_around_box(outline->low, outline->high, stamp->transform);
        stamp->box = rect_grown(box, ceil64(stamp->radius.x) + 1, ceil64(stamp->radius.y) + 1);
    }
    /* An animation's reach must not depend on its frame, whose box may have room to spare. */
    stamp->reach = rect_is_empty(stamp->reach) ? stamp->box : rect_magnified(stamp->reach, zoom);
    stamp->box = rect_intersection(stamp->box, stamp->reach);
}
