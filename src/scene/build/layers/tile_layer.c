/* Makes the pass of a tile layer. */
#include "scene/build/steps.h"

#include "scene/build/layers/reveal.h"
#include "scene/build/layers/tile_art.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* This is how Tiled measures how far a layer's tiles may stick out of their cells. */
struct overhang {
    int64_t longest_side;
    struct position offset;
};

static void widen_overhang(struct overhang *overhang, const struct tile_art *art)
{
    const struct tileset *tileset = art->tileset;
    if (!tileset)
        return;
    if (!tileset->fit_to_grid) {
        int64_t declared = max64(tileset->tile_width, tileset->tile_height);
        int64_t actual = max64((int64_t)art->size.x, (int64_t)art->size.y);
        overhang->longest_side = max64(overhang->longest_side, max64(declared, actual));
    }
    overhang->offset.x = max64(overhang->offset.x, tileset->tile_offset.x);
    overhang->offset.y = max64(overhang->offset.y, tileset->tile_offset.y);
}

static struct wobble find_wobble(const struct layer_place *place, struct overhang overhang)
{
    const struct layer *layer = place->layer;
    struct rect cells =
        rect_moved(cells_block_bounds(layer->cells), layer->cell_shift.x, layer->cell_shift.y);
    struct rect pixels = grid_pixel_rect(&place->grid, cells);
    int64_t sideways = max64(0, overhang.longest_side + overhang.offset.x - place->grid.tile_width);
    return wobble_from(&place->grid,
                       (struct position){pixels.left - sideways, pixels.top - overhang.offset.y});
}

/* A gid that later chunks overwrote everywhere is no error. `uses` is counted at the first call, so
 * that each such gid does not cost a search of the layer. */
static bool report_missing_cell(struct builder *builder, const struct layer_place *place,
                                uint32_t code, size_t **uses, const struct error *cause)
{
    const struct layer *layer = place->layer;
    char where[64] = "";
    /* A warning names no cell, so that a missing file gives one for the layer and no more. */
    if (!builder->options->allow_missing) {
        struct position cell = {0};
        if (!*uses) {
            *uses = cells_count_uses(layer->cells);
            arena_defer(builder->arena, free, *uses);
        }
        if (!(*uses)[code])
            return true;
        cells_find(layer->cells, code, &cell);
        snprintf(where, sizeof where, ", cell %" PRId64 ",%" PRId64, cell.x + layer->cell_shift.x,
                 cell.y + layer->cell_shift.y);
    }
    return builder_report_missing(builder, place, layer->line, where, cause);
}

static struct stamp cell_stamp(struct builder *builder, const struct layer_place *place,
                               const struct tile_art *art, struct point size,
                               struct affine placement)
{
    struct stamp stamp = tile_art_stamp(builder, place, art, size, placement, 1);
    struct stamp_source *source = builder_new_source(builder, place, NULL, art->gid);
    source->sort_y = place->layer->offset.y;
    stamp.source = source;
    /* Frames may round an anchor that lies between pixels differently. */
    if (grid_wobbles(&place->grid) && !rect_is_empty(stamp.reach))
        stamp.reach = rect_grown(stamp.reach, 1, 1);
    return stamp;
}

/* Returns the cells whose tiles may show in the view's window. */
static struct rect cells_near_window(const struct view *view, const struct pass *pass)
{
    enum { MARGIN = 8 }; /* This allows for rounding, soft edges and the filter. */
    struct rect reach = {0};
    for (size_t code = 1; code < pass->stamp_count; code++) {
        const struct sprite *sprite = pass->stamps[code].sprite;
        if (sprite)
            reach = rect_union(reach, rect_transformed(rect_at(0, 0, sprite->width, sprite->height),
                                                       pass->stamps[code].transform));
    }
    struct rect window =
        rect_moved(rect_grown(view->window, MARGIN, MARGIN), -pass->origin.x, -pass->origin.y);
    struct rect anchors = {window.left - reach.right, window.top - reach.bottom,
                           window.right - reach.left, window.bottom - reach.top};
    return rect_moved(grid_cells_anchored_in(&pass->grid, anchors), -pass->cell_shift.x,
                      -pass->cell_shift.y);
}

/* A small crop need not pay for the other tiles. But in an enlarged picture, or one that keeps a
 * palette, they have a say in how the rest is drawn. */
static void drop_unseen_tiles(const struct builder *builder, struct pass *pass)
{
    const struct view *view = &builder->view;
    struct position zoom = view_zoom(view);
    if (!builder->options->is_last || builder->options->keeps_palette || view->projected ||
        zoom.x * zoom.y > 1 || rect_contains(view->window, view->area))
        return;
    struct rect near = rect_intersection(cells_near_window(view, pass), pass->cells->bounds);
    if (!rect_is_empty(near) && rect_area(near) >= (int64_t)pass->cells->codes.count)
        return;
    bool *is_seen = allocate(pass->stamp_count, sizeof *is_seen);
    for (int64_t y = near.top; y < near.bottom; y++)
        for (int64_t x = near.left; x < near.right; x++)
            is_seen[cells_at(pass->cells, x, y)] = true;
    for (size_t code = 1; code < pass->stamp_count; code++) {
        struct stamp *stamp = &pass->stamps[code];
        if (is_seen[code] || !stamp->sprite)
            continue;
        sprite_release(stamp->sprite);
        *stamp = (struct stamp){.kind = STAMP_NOTHING, .source = stamp->source};
    }
    free(is_seen);
}

bool add_tile_layer(struct builder *builder, const struct layer_place *place)
{
    const struct layer *layer = place->layer;
    const struct tileset_list *tilesets = &place->map->tilesets;
    struct pass pass = {
        .kind = PASS_CELLS,
        .stamp_count = cells_code_count(layer->cells),
        .grid = place->grid,
        .cells = layer->cells,
        .cell_shift = layer->cell_shift,
        .origin = place->origin,
        .left_out = find_revealed_cells(builder, place),
    };
    pass.stamps = arena_allocate(builder->arena, pass.stamp_count, sizeof *pass.stamps);
    struct stamp *collisions = NULL;
    if (builder->options->overlays.collision)
        collisions = arena_allocate(builder->arena, pass.stamp_count, sizeof *collisions);
    struct overhang overhang = {0};
    size_t *uses = NULL;
    for (uint32_t code = 1; code < pass.stamp_count; code++) {
        uint32_t gid = cells_gid(layer->cells, code);
        struct tile_art art;
        struct error cause;
        bool found = tile_art_find(builder, tilesets, gid, &art, &cause);
        if (!found && !report_missing_cell(builder, place, code, &uses, &cause))
            return false;
        widen_overhang(&overhang, &art);
        struct point size = art.size;
        if (!art.bitmap || art.tileset->fit_to_grid)
            size = (struct point){(double)place->grid.tile_width, (double)place->grid.tile_height};
        struct affine placement = affine_shift(layer->offset.x, layer->offset.y - size.y);
        pass.stamps[code] = cell_stamp(builder, place, &art, size, placement);
        if (collisions)
            collisions[code] = tile_art_collision(builder, place, &art, size, placement);
    }
    if (grid_wobbles(&place->grid))
        pass.wobble = find_wobble(place, overhang);
    drop_unseen_tiles(builder, &pass);
    builder->cell_count += (int64_t)layer->cells->codes.count;
    LIST_APPEND(builder->passes, pass);
    if (collisions) {
        pass.stamps = collisions;
        LIST_APPEND(builder->cell_overlays, pass);
    }
    return true;
}
