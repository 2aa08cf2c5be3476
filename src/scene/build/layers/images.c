/* Makes the passes of whole images: image layers, and the sprites that the options stand on cells.
 */
#include "scene/build/steps.h"

#include "scene/build/named_cells.h"

#include <math.h>

/* A smaller repeating image is first repeated to this size, so that each copy is worth its cost. */
enum { SMALLEST_REPEAT = 64 };

bool add_image_layer(struct builder *builder, const struct layer_place *place)
{
    const struct layer *layer = place->layer;
    if (!layer->image)
        return true;
    struct error cause;
    const struct bitmap *bitmap = image_store_reserve(builder->images, layer->image, &cause);
    if (!bitmap)
        return builder_report_missing(builder, place, layer->line, "", &cause);

    struct sprite_recipe recipe = layer_recipe(layer, bitmap, place->opacity);
    recipe.color_key = layer->image->color_key;
    if (bitmap->width * bitmap->height < (int64_t)SMALLEST_REPEAT * SMALLEST_REPEAT) {
        recipe.copies.x = layer->repeat_x ? ceil_divide(SMALLEST_REPEAT, bitmap->width) : 1;
        recipe.copies.y = layer->repeat_y ? ceil_divide(SMALLEST_REPEAT, bitmap->height) : 1;
    }
    struct affine placement = affine_shift((double)place->origin.x + layer->offset.x,
                                           (double)place->origin.y + layer->offset.y);
    struct stamp stamp = budgeted_image_stamp(builder->art_budget, recipe, placement, layer->mode);
    struct stamp_source *source = builder_new_source(builder, place, NULL, 0);
    source->sort_y = placement.dy + (double)bitmap->height;
    stamp.source = source;
    LIST_APPEND(builder->passes, (struct pass){
                                     .kind = PASS_IMAGE,
                                     .stamps = arena_copy(builder->arena, &stamp, 1, sizeof stamp),
                                     .stamp_count = 1,
                                     .repeat_x = layer->repeat_x,
                                     .repeat_y = layer->repeat_y,
                                 });
    return true;
}

/* Returns where in the view a sprite stands: at the middle of the bottom of the cell's box, as a
 * tile does. */
static struct point base_on_cell(const struct builder *builder, struct point cell)
{
    struct grid grid = builder_map_place(builder, 0).grid;
    struct point middle = affine_apply(builder->view.projection, named_cell_middle(builder, cell));
    int64_t height = grid.tile_height;
    if (grid_is_staggered(&grid)) {
        struct hex_metrics hex = grid_hex_metrics(&grid);
        height = hex.pitch.y + hex.corner.y;
    }
    return (struct point){middle.x, middle.y + (double)height / 2};
}

static bool add_sprite(struct builder *builder, const struct added_sprite *sprite,
                       stamp_list *stamps)
{
    if (!check_named_cell(builder, SETTING_SPRITE, sprite->cell))
        return false;
    const struct bitmap *bitmap =
        image_store_reserve(builder->images, &sprite->image, builder->err);
    if (!bitmap)
        return FAIL_IN(builder->err, "%s", setting_name(SETTING_SPRITE));
    struct point size = {(double)bitmap->width, (double)bitmap->height};
    struct point base = base_on_cell(builder, sprite->cell);
    struct affine placement = affine_shift(base.x - size.x / 2, base.y - size.y);
    /* Without depth sorting, a sprite goes over all else that stands in the view. */
    struct stamp_source source = {.sprite = sprite->image.path, .sort_y = INFINITY};
    if (builder->options->sorts_by_depth) {
        source.level = sprite->level;
        source.sort_y = base.y;
    }
    struct stamp stamp =
        stamp_of_image(builder->sprites, layer_recipe(NULL, bitmap, 1), placement, BLEND_NORMAL);
    stamp.source = arena_copy(builder->arena, &source, 1, sizeof source);
    builder_add_standing(builder, stamp, stamps);
    return true;
}

bool add_sprites(struct builder *builder)
{
    const struct scene_options *options = builder->options;
    stamp_list stamps = {0};
    bool added = true;
    for (size_t i = 0; added && i < options->sprites.count; i++)
        added = add_sprite(builder, &options->sprites.items[i], &stamps);
    LIST_APPEND(builder->passes, builder_item_pass(builder, stamps));
    return added;
}
