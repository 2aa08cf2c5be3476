/* Keeps sprites and glyphs within their limit. Each flip, tint and opacity of an image is a copy of
 * it, so a small map could otherwise ask for any amount of memory. */
#include "scene/build/limits/art_budget.h"

#include "base/dictionary.h"
#include "base/stated_limits.h"

#include <inttypes.h>

struct art_budget {
    struct arena *arena;
    struct image_store *images;
    struct sprite_cache *sprites;
    struct dictionary *counted_bitmaps;
    int64_t art_bytes, source_bytes;
    bool is_spent;
};

struct art_budget *art_budget_new(struct arena *arena, struct image_store *images,
                                  struct sprite_cache *sprites)
{
    struct art_budget *budget = ARENA_NEW(arena, struct art_budget);
    *budget = (struct art_budget){.arena = arena, .images = images, .sprites = sprites};
    budget->counted_bitmaps = dictionary_new(arena);
    return budget;
}

bool art_budget_is_spent(const struct art_budget *budget)
{
    return budget->is_spent;
}

static int64_t bytes_of(int64_t pixel_count)
{
    return pixel_count * (int64_t)sizeof(uint32_t);
}

/* Marks the budget as spent, for good, unless it has room for that many more bytes. */
static void require_room(struct art_budget *budget, int64_t bytes)
{
    bytes += budget->art_bytes + (int64_t)sprite_cache_size(budget->sprites);
    if (bytes > FREE_ART_BYTES + MAX_ART_COPIES * budget->source_bytes)
        budget->is_spent = true;
}

/* Returns the bitmap's size the first time that it is seen, and 0 after that. */
static int64_t bytes_if_new(struct art_budget *budget, const struct bitmap *bitmap)
{
    bool is_new = dictionary_add(budget->counted_bitmaps, ADDRESS_KEY(bitmap));
    return is_new ? bytes_of(bitmap->width * bitmap->height) : 0;
}

void art_budget_count_since(struct art_budget *budget, size_t arena_size)
{
    budget->art_bytes += (int64_t)(budget->arena->total_size - arena_size);
    require_room(budget, 0);
}

struct stamp budgeted_image_stamp(struct art_budget *budget, struct sprite_recipe recipe,
                                  struct affine transform, enum blend_mode mode)
{
    budget->source_bytes += bytes_if_new(budget, recipe.bitmap);
    require_room(budget, bytes_of(rect_area(recipe.part)));
    if (budget->is_spent)
        return (struct stamp){0};
    size_t arena_size = budget->arena->total_size;
    struct stamp stamp = stamp_of_image(budget->sprites, recipe, transform, mode);
    art_budget_count_since(budget, arena_size);
    return stamp;
}

struct stamp budgeted_marker_stamp(struct art_budget *budget, struct position size, double opacity,
                                   struct affine transform)
{
    if (budget->is_spent)
        return (struct stamp){0};
    const struct bitmap *marker = image_store_marker(budget->images, size);
    budget->art_bytes += bytes_if_new(budget, marker);
    return budgeted_image_stamp(budget, layer_recipe(NULL, marker, opacity), transform,
                                BLEND_NORMAL);
}

bool art_budget_check(const struct art_budget *budget, const struct map *map,
                      const struct layer *layer, struct error *err)
{
    if (!budget->is_spent)
        return true;
    return FAIL(err,
                "%s:%d: layer '%s': tiles and text, in all their flips, tints and opacities, pass "
                "the limit of %" PRId64 " MiB plus %d times the source images",
                map->path, layer->line, layer->name, FREE_ART_BYTES >> 20, MAX_ART_COPIES);
}
