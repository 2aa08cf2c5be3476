#include "scene/build/layers/image_layer.h"

#include "scene/build/limits/art_budget.h"

/* A smaller repeating image is first repeated to this size, so that each copy is worth its cost. */
enum { SMALLEST_REPEAT = 64 };

bool add_image_layer(struct builder *builder, const struct layer_site *site)
{
    const struct layer *layer = site->layer;
    if (!layer->image)
        return true;
    struct error cause;
    const struct bitmap *bitmap = image_store_get(builder->images, layer->image, &cause);
    if (!bitmap)
        return builder_report_missing(builder, site, layer->line, "", &cause);

    struct sprite_recipe recipe = layer_recipe(layer, bitmap, site->opacity);
    recipe.color_key = layer->image->color_key;
    if (bitmap->width * bitmap->height < (int64_t)SMALLEST_REPEAT * SMALLEST_REPEAT) {
        recipe.copies.x = layer->repeat_x ? ceil_divide(SMALLEST_REPEAT, bitmap->width) : 1;
        recipe.copies.y = layer->repeat_y ? ceil_divide(SMALLEST_REPEAT, bitmap->height) : 1;
    }
    struct affine placement = affine_shift((double)site->origin.x + layer->offset.x,
                                           (double)site->origin.y + layer->offset.y);
    struct stamp stamp = budgeted_image_stamp(builder->art_budget, recipe, placement, layer->mode);
    struct stamp_source *source = builder_new_source(builder, site, NULL, 0);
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
