#include "scene/build/layers/tile_art.h"

#include "base/color.h"
#include "base/stated_limits.h"
#include "scene/build/layers/shapes.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MAX_MARKER_SIDE = 512, SOFT_EDGE_MARGIN = 2 };

#define COLLISION_COLOR rgba(0xff, 0x30, 0x50, 0xff)

static int64_t tile_id(const struct tileset_entry *entry, uint32_t gid)
{
    return (gid & ~GID_FLAGS) - entry->first_gid;
}

/* Tiles are numbered along the rows, so with other columns most gids show another tile. */
static void warn_if_resized(const struct builder *builder, const struct tileset *tileset,
                            const struct bitmap *atlas, int64_t columns)
{
    struct position saved = tileset->saved_atlas_size;
    int64_t saved_columns = tileset_recorded_columns(tileset);
    if (!saved_columns || saved_columns == columns)
        return;
    char saved_size[64] = "";
    if (saved.x > 0)
        snprintf(saved_size, sizeof saved_size, "%" PRId64 " x %" PRId64 " and ", saved.x, saved.y);
    warn(builder->options->warnings,
         "%s is %" PRId64 " x %" PRId64 " and has %" PRId64
         " columns, but tileset '%s' records %s%" PRId64 " columns; the wrong tiles may show",
         tileset->atlas->path, (int64_t)atlas->width, (int64_t)atlas->height, columns,
         tileset->name, saved_size, saved_columns);
}

static bool cut_from_atlas(struct builder *builder, int64_t id, struct tile_art *art,
                           struct error *cause)
{
    const struct tileset *tileset = art->tileset;
    const struct bitmap *atlas = image_store_reserve(builder->images, tileset->atlas, cause);
    if (!atlas)
        return false;
    struct position size = {atlas->width, atlas->height};
    struct position layout = tileset_atlas_layout(tileset, size);
    int64_t tile_count = layout.x * layout.y;
    warn_if_resized(builder, tileset, atlas, layout.x);
    if (id < 0 || id >= tile_count)
        return FAIL(cause,
                    "gid %" PRIu32 " needs tile %" PRId64
                    " of tileset '%s', whose image %s holds %" PRId64 " tiles of %" PRId64
                    " x %" PRId64,
                    art->gid & ~GID_FLAGS, id, tileset->name, tileset->atlas->path, tile_count,
                    tileset->tile_width, tileset->tile_height);
    art->bitmap = atlas;
    art->color_key = tileset->atlas->color_key;
    art->part = tileset_atlas_part(tileset, size, id);
    return true;
}

static struct rect part_of(const struct tile *tile, const struct bitmap *bitmap)
{
    return rect_is_empty(tile->part) ? rect_at(0, 0, bitmap->width, bitmap->height) : tile->part;
}

static bool take_from_collection(struct builder *builder, int64_t id, struct tile_art *art,
                                 struct error *cause)
{
    const struct tile *tile = tileset_find_tile(art->tileset, id);
    if (!tile || !tile->image)
        return FAIL(cause,
                    "gid %" PRIu32 " needs tile %" PRId64
                    " of tileset '%s', which has no such image",
                    art->gid & ~GID_FLAGS, id, art->tileset->name);
    if (rect_area(tile->part) > MAX_IMAGE_PIXELS)
        return FAIL(cause,
                    "tile %" PRId64 " of tileset '%s' passes the limit of %" PRId64 " pixels", id,
                    art->tileset->name, MAX_IMAGE_PIXELS);
    art->bitmap = image_store_reserve(builder->images, tile->image, cause);
    if (!art->bitmap)
        return false;
    art->part = part_of(tile, art->bitmap);
    return true;
}

static struct point size_of(struct rect r)
{
    return point_of(rect_size(r));
}

bool tile_art_find(struct builder *builder, const struct tileset_list *tilesets, uint32_t gid,
                   struct tile_art *art, struct error *cause)
{
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    *art = (struct tile_art){.gid = gid, .tileset = entry ? entry->tileset : NULL};
    if (!entry)
        return FAIL(cause, "gid %" PRIu32 " belongs to no tileset", gid & ~GID_FLAGS);
    const struct tileset *tileset = entry->tileset;
    if (tileset->failure)
        return FAIL(cause, "%s", tileset->failure);
    int64_t id = tile_id(entry, gid);
    int64_t shown = tileset_frame_at(tileset, id, builder->options->time);
    art->tile = tileset_find_tile(tileset, id);
    bool found = tileset->atlas ? cut_from_atlas(builder, shown, art, cause)
                                : take_from_collection(builder, shown, art, cause);
    if (!found && shown != id)
        return FAIL_IN(cause, "a frame of an animation");
    if (!found)
        return false;
    art->size = size_of(art->part);

    /* In a collection, a frame is fitted to the size of the tile that it animates. */
    if (tileset->atlas || shown == id || !art->tile || !art->tile->image)
        return true;
    const struct bitmap *own = image_store_measure(builder->images, art->tile->image, cause);
    if (!own) {
        art->bitmap = NULL;
        return false;
    }
    art->size = size_of(part_of(art->tile, own));
    return true;
}

/* Returns what the gid's flags do to a tile whose centre is at the origin. */
static struct affine orient(uint32_t gid, bool hexagonal)
{
    struct affine mirror = affine_scale(gid & GID_MIRROR_X ? -1 : 1, gid & GID_MIRROR_Y ? -1 : 1);
    if (hexagonal) {
        int degrees = gid & GID_TRANSPOSE ? 60 : 0;
        if (gid & GID_TURN_120)
            degrees += 120;
        return affine_then(mirror, affine_turn(degrees));
    }
    const struct affine transpose = {.xy = 1, .yx = 1};
    return gid & GID_TRANSPOSE ? affine_then(transpose, mirror) : mirror;
}

static struct stamp marker_stamp(struct builder *builder, const struct layer_place *place,
                                 struct point size, struct affine placement, double opacity)
{
    struct position pixels = {clamp64(ceil64(fabs(size.x)), 1, MAX_MARKER_SIDE),
                              clamp64(ceil64(fabs(size.y)), 1, MAX_MARKER_SIDE)};
    struct affine stretch = affine_scale(size.x / (double)pixels.x, size.y / (double)pixels.y);
    return budgeted_marker_stamp(builder->art_budget, pixels, place->opacity * opacity,
                                 affine_then(stretch, placement));
}

/* Returns the transform that fits an image of the art's tileset, whose size is `image`, into a box
 * of `size`. */
static struct affine fit_image(const struct layer_place *place, const struct tile_art *art,
                               struct point image, struct point size)
{
    struct point stretch = {size.x / image.x, size.y / image.y};
    if (art->tileset->keep_aspect) {
        double smaller = fmin(fabs(stretch.x), fabs(stretch.y));
        stretch = (struct point){copysign(smaller, stretch.x), copysign(smaller, stretch.y)};
    }
    /* The flags keep the meaning they were saved with, even on another grid. */
    bool hexagonal = place->map->grid.orientation == HEXAGONAL;
    /* A transposed box keeps its bottom-left corner. */
    double slide = art->gid & GID_TRANSPOSE && !hexagonal ? (size.y - size.x) / 2 : 0;
    struct position offset = art->tileset->tile_offset;

    struct affine transform = affine_shift(-image.x / 2, -image.y / 2);
    transform = affine_then(transform, affine_scale(stretch.x, stretch.y));
    transform = affine_then(transform, orient(art->gid, hexagonal));
    return affine_then(transform, affine_shift(size.x / 2 + (double)offset.x * stretch.x + slide,
                                               size.y / 2 + (double)offset.y * stretch.y + slide));
}

/* The result is empty if the frame's image cannot be read. */
static struct rect frame_part(struct builder *builder, const struct tile_art *art,
                              struct frame frame)
{
    if (art->tileset->atlas)
        return rect_at(0, 0, art->tileset->tile_width, art->tileset->tile_height);
    const struct tile *tile = tileset_find_tile(art->tileset, frame.tile_id);
    if (!tile || !tile->image)
        return (struct rect){0};
    const struct bitmap *bitmap = image_store_measure(builder->images, tile->image, IGNORE_ERROR);
    return bitmap ? part_of(tile, bitmap) : (struct rect){0};
}

/* Returns the canvas pixels that any frame can touch. */
static struct rect animation_reach(struct builder *builder, const struct layer_place *place,
                                   const struct tile_art *art, struct point size,
                                   struct affine placement)
{
    struct rect reach = {0};
    /* All the frames from an atlas have one size. */
    size_t frame_count = art->tileset->atlas ? 1 : art->tile->frame_count;
    for (size_t i = 0; i < frame_count; i++) {
        struct rect part = frame_part(builder, art, art->tile->frames[i]);
        if (rect_is_empty(part))
            continue;
        struct affine transform =
            affine_then(fit_image(place, art, size_of(part), size), placement);
        struct rect box = rect_transformed(rect_moved(part, -part.left, -part.top), transform);
        uint16_t flips;
        bool is_copied = find_flips(transform, &flips);
        if (builder->options->soft_edges && !is_copied)
            box = rect_grown(box, SOFT_EDGE_MARGIN, SOFT_EDGE_MARGIN);
        reach = rect_union(reach, box);
    }
    return reach;
}

struct stamp tile_art_stamp(struct builder *builder, const struct layer_place *place,
                            const struct tile_art *art, struct point size, struct affine placement,
                            double opacity)
{
    struct stamp stamp;
    if (art->bitmap) {
        struct sprite_recipe recipe =
            layer_recipe(place->layer, art->bitmap, place->opacity * opacity);
        recipe.part = art->part;
        recipe.color_key = art->color_key;
        struct affine transform = fit_image(place, art, size_of(art->part), size);
        stamp = budgeted_image_stamp(builder->art_budget, recipe, affine_then(transform, placement),
                                     place->layer->mode);
    } else {
        stamp = marker_stamp(builder, place, size, placement, opacity);
    }
    if (!art->tile || !art->tile->frame_count)
        return stamp;
    stamp.reach = animation_reach(builder, place, art, size, placement);
    if (!art->bitmap && stamp.sprite) {
        struct rect whole = rect_at(0, 0, stamp.sprite->width, stamp.sprite->height);
        struct rect marker = rect_transformed(whole, stamp.transform);
        stamp.reach =
            rect_union(stamp.reach, rect_grown(marker, SOFT_EDGE_MARGIN, SOFT_EDGE_MARGIN));
    }
    return stamp;
}

struct point tile_art_middle(const struct layer_place *place, const struct tile_art *art,
                             struct point size)
{
    if (!art->bitmap)
        return (struct point){size.x / 2, size.y / 2};
    struct point image = size_of(art->part);
    return affine_apply(fit_image(place, art, image, size),
                        (struct point){image.x / 2, image.y / 2});
}

static void add_collision_shape(struct builder *builder, const struct tile_art *art,
                                const struct object *shape, struct affine from_image,
                                stamp_list *parts)
{
    /* On an isometric tileset, shapes lie on one cell in the image's bottom-left corner. */
    struct position cell = art->tileset->isometric_cell;
    struct grid grid = {.orientation = cell.y ? ISOMETRIC : ORTHOGONAL,
                        .columns = 1,
                        .rows = 1,
                        .tile_width = cell.x,
                        .tile_height = cell.y};
    struct point origin = affine_apply(grid_projection(&grid), (struct point){shape->x, shape->y});
    origin.y += cell.y ? art->size.y - (double)cell.y : 0;
    struct affine to_image =
        affine_then(affine_turn(shape->rotation), affine_shift(origin.x, origin.y));
    struct shape_style style = {
        .grid = &grid, .paint = object_paint(builder, shape, COLLISION_COLOR), .opacity = 1};
    add_shape(builder, style, shape, affine_then(to_image, from_image), parts);
}

struct stamp tile_art_collision(struct builder *builder, const struct layer_place *place,
                                const struct tile_art *art, struct point size,
                                struct affine placement)
{
    if (!art->bitmap || !art->tile)
        return (struct stamp){.kind = STAMP_NOTHING};
    struct affine from_image = affine_then(fit_image(place, art, art->size, size), placement);
    stamp_list parts = {0};
    for (size_t i = 0; i < art->tile->collision_shape_count; i++) {
        const struct object *shape = &art->tile->collision_shapes[i];
        if (shape->failure)
            warn(builder->options->warnings, "%s; this collision shape is left out",
                 shape->failure);
        else
            add_collision_shape(builder, art, shape, from_image, &parts);
    }
    return stamp_of_group(builder->arena, parts);
}
