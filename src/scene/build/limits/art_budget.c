/* Keeps sprites and glyphs within their limit. Each flip, tint and opacity of an image is a copy of
 * it, so a small map could otherwise ask for any amount of memory. */
#include "base/dictionary.h"
#include "base/stated_limits.h"
#include "scene/build/builder.h"

#include <inttypes.h>

static int64_t bytes_of(int64_t pixel_count)
{
    return pixel_count * (int64_t)sizeof(uint32_t);
}

static bool has_room(struct builder *builder, int64_t bytes)
{
    builder->has_too_much_art |=
        builder->art_bytes + bytes > FREE_ART_BYTES + MAX_ART_COPIES * builder->source_bytes;
    return !builder->has_too_much_art;
}

/* The bitmap's size the first time, and then 0. */
static int64_t bytes_if_new(struct builder *builder, const struct bitmap *bitmap)
{
    if (!builder->counted_bitmaps)
        builder->counted_bitmaps = dictionary_new(&builder->scene->arena);
    uintptr_t key = (uintptr_t)bitmap;
    void **counted = dictionary_slot(builder->counted_bitmaps, &key, sizeof key);
    bool is_new = !*counted;
    *counted = builder;
    return is_new ? bytes_of(bitmap->width * bitmap->height) : 0;
}

void count_art_since(struct builder *builder, size_t arena_size)
{
    builder->art_bytes += (int64_t)(builder->scene->arena.total_size - arena_size);
    has_room(builder, 0);
}

struct stamp budgeted_image_stamp(struct builder *builder, struct sprite_recipe recipe,
                                  struct affine transform, enum blend_mode mode)
{
    builder->source_bytes += bytes_if_new(builder, recipe.bitmap);
    if (!has_room(builder, bytes_of(rect_area(recipe.part))))
        return (struct stamp){0};
    size_t arena_size = builder->scene->arena.total_size;
    struct stamp stamp = stamp_of_image(builder->sprites, recipe, transform, mode);
    count_art_since(builder, arena_size);
    return stamp;
}

struct stamp budgeted_marker_stamp(struct builder *builder, struct position size, double opacity,
                                   struct affine transform)
{
    if (builder->has_too_much_art)
        return (struct stamp){0};
    const struct bitmap *marker = image_store_marker(builder->images, size);
    builder->art_bytes += bytes_if_new(builder, marker);
    return budgeted_image_stamp(builder, layer_recipe(NULL, marker, opacity), transform,
                                BLEND_NORMAL);
}

bool check_art(struct builder *builder, const struct layer_site *site)
{
    return !builder->has_too_much_art ||
           FAIL(builder->err,
                "%s:%d: layer '%s': tiles and text, in all their flips, tints and opacities, pass "
                "the limit of %" PRId64 " MiB plus %d times the source images",
                site->map->path, site->layer->line, site->layer->name, FREE_ART_BYTES >> 20,
                MAX_ART_COPIES);
}
