#include "scene/sprite.h"

#include "base/color.h"
#include "base/dictionary.h"
#include "base/pipeline.h"

#include <stdlib.h>
#include <string.h>

enum { CLEAR_GROUP = 8 }; /* This many transparent pixels are passed over at once. */

enum { SPRITES_IN_JOB = 8 };

struct entry {
    struct sprite sprite; /* This comes first, so that a pointer to it leads back here. */
    struct sprite_recipe recipe;
    /* These count from the start of the cache's pixels and rows. */
    size_t first_pixel, first_row;
    size_t user_count;
};

/* A bitmap, and the sprites that are made of it. */
struct source {
    const struct sprite_cache *cache;
    const struct bitmap *bitmap;
    LIST(struct entry *) entries;
    bool is_damaged;
    uint32_t *colors; /* Unless these are NULL, they stand for its pixels, and are straight. */
};

struct sprite_cache {
    struct arena *arena;
    struct image_store *images;
    struct dictionary *by_recipe, *by_bitmap;
    LIST(struct source *) sources;
    size_t sprite_count, pixel_count, row_count;
    uint32_t *pixels;
    struct sprite_row *rows;
    bool is_last;
};

struct sprite_cache *sprite_cache_new(struct arena *arena, struct image_store *images, bool is_last)
{
    struct sprite_cache *cache = ARENA_NEW(arena, struct sprite_cache);
    *cache = (struct sprite_cache){.arena = arena, .images = images, .is_last = is_last};
    cache->by_recipe = dictionary_new(arena);
    cache->by_bitmap = dictionary_new(arena);
    return cache;
}

static bool is_tinted(const struct sprite_recipe *recipe)
{
    return recipe->tint[0] + recipe->tint[1] + recipe->tint[2] + recipe->tint[3] != 4 * TINT_ONE;
}

static uint32_t tint_pixel(uint32_t pixel, const uint32_t tint[4])
{
    uint32_t tinted = 0;
    for (int channel = 0; channel < 4; channel++) {
        uint32_t value = channel_of(pixel, channel);
        if (channel < 3)
            value = (value * tint[channel] + TINT_ONE / 2) / TINT_ONE;
        value = (value * tint[3] + TINT_ONE / 2) / TINT_ONE;
        tinted |= value << 8 * channel;
    }
    return tinted;
}

static void recolor(uint32_t *pixels, size_t count, const struct sprite_recipe *recipe)
{
    if (recipe->color_key)
        for (size_t i = 0; i < count; i++)
            pixels[i] = pixels[i] == recipe->color_key ? 0 : pixels[i];
    if (is_tinted(recipe))
        for (size_t i = 0; i < count; i++)
            pixels[i] = tint_pixel(pixels[i], recipe->tint);
    if (recipe->opacity < 255)
        for (size_t i = 0; i < count; i++)
            pixels[i] = pixel_scale(pixels[i], recipe->opacity);
}

/* Gives each stand-in the kind of its entry. The index of empty pixels becomes 0 if it is
 * transparent, so most art needs no special drawing. Returns whether this art does. */
static bool classify_stand_ins(uint32_t *pixels, size_t count, const struct sprite_recipe *recipe)
{
    struct color_map map = color_map_keyed(recipe->bitmap->palette, recipe->color_key);
    uint32_t empty = stand_in(color_map_empty_index(&map), STAND_IN_CLEAR);
    bool has_special = false;
    for (size_t i = 0; i < count; i++) {
        if (pixels[i] && stand_in_kind(pixels[i]) == STAND_IN_PLAIN)
            pixels[i] = color_map_stand_in(&map, stand_in_index(pixels[i]));
        if (pixels[i] == empty || !recipe->opacity)
            pixels[i] = 0;
        has_special |= stand_in_kind(pixels[i]) != STAND_IN_PLAIN;
    }
    return has_special;
}

/* Puts one copy, of `size`, at the start of `out`. */
static void cut_out(const struct sprite_recipe *recipe, const uint32_t *pixels,
                    struct position size, int64_t stride, uint32_t *out)
{
    struct position step = {1, stride};
    if (recipe->flips & SPRITE_MIRROR_X) {
        out += size.x - 1;
        step.x = -1;
    }
    if (recipe->flips & SPRITE_MIRROR_Y) {
        out += (size.y - 1) * stride;
        step.y = -stride;
    }
    if (recipe->flips & SPRITE_TRANSPOSE)
        step = (struct position){step.y, step.x};
    const struct bitmap *bitmap = recipe->bitmap;
    struct rect part = recipe->part;
    struct rect present = rect_intersection(part, rect_at(0, 0, bitmap->width, bitmap->height));
    if (rect_is_empty(present))
        return;
    int64_t width = rect_width(present);
    for (int64_t y = present.top; y < present.bottom; y++) {
        const uint32_t *from = pixels + y * bitmap->width + present.left;
        uint32_t *to = out + (present.left - part.left) * step.x + (y - part.top) * step.y;
        if (step.x == 1)
            memcpy(to, from, (size_t)width * sizeof *to);
        else
            for (int64_t x = 0; x < width; x++)
                to[x * step.x] = from[x];
    }
}

static void repeat_first_copy(uint32_t *pixels, struct position size, const struct sprite *sprite)
{
    for (int64_t y = 0; y < sprite->height; y++)
        for (int64_t x = y < size.y ? size.x : 0; x < sprite->width; x += size.x)
            memcpy(pixels + y * sprite->width + x, pixels + y % size.y * sprite->width,
                   (size_t)size.x * sizeof *pixels);
}

static inline bool is_clear_group(const uint32_t *pixels)
{
    uint64_t pairs[CLEAR_GROUP / 2];
    memcpy(pairs, pixels, sizeof pairs);
    return !(pairs[0] | pairs[1] | pairs[2] | pairs[3]);
}

static struct sprite_row measure_row(const uint32_t *pixels, int64_t width)
{
    int32_t start = 0, end = (int32_t)width;
    while (end >= CLEAR_GROUP && is_clear_group(pixels + end - CLEAR_GROUP))
        end -= CLEAR_GROUP;
    while (end && !pixels[end - 1])
        end--;
    while (start + CLEAR_GROUP <= end && is_clear_group(pixels + start))
        start += CLEAR_GROUP;
    while (start < end && !pixels[start])
        start++;
    uint32_t common = COLOR_OPAQUE;
    for (int32_t x = start; x < end; x++)
        common &= pixels[x];
    return (struct sprite_row){start, end, common == COLOR_OPAQUE};
}

static void measure_rows(struct sprite *sprite, struct sprite_row *rows)
{
    int64_t opaque_count = 0;
    for (int64_t y = 0; y < sprite->height; y++) {
        rows[y] = measure_row(sprite->pixels + y * sprite->width, sprite->width);
        sprite->content =
            rect_union(sprite->content, (struct rect){rows[y].start, y, rows[y].end, y + 1});
        opaque_count += rows[y].opaque ? rows[y].end - rows[y].start : 0;
    }
    sprite->rows = rows;
    sprite->opaque = opaque_count == rect_area(sprite->content);
}

static bool is_whole_bitmap(const struct sprite_recipe *recipe)
{
    struct rect all = rect_at(0, 0, recipe->bitmap->width, recipe->bitmap->height);
    return !memcmp(&recipe->part, &all, sizeof all) && recipe->copies.x * recipe->copies.y == 1 &&
           !recipe->flips && !recipe->color_key && !is_tinted(recipe) && recipe->opacity == 255 &&
           !recipe->bitmap->palette;
}

/* Returns the size of one copy, once it is turned. */
static struct position turned_size(const struct sprite_recipe *recipe)
{
    struct position size = rect_size(recipe->part);
    return recipe->flips & SPRITE_TRANSPOSE ? (struct position){size.y, size.x} : size;
}

static void make_pixels(struct sprite *sprite, const struct sprite_recipe *recipe,
                        const uint32_t *colors, uint32_t *pixels)
{
    size_t count = (size_t)(sprite->width * sprite->height);
    struct position size = turned_size(recipe);
    if (!rect_contains(rect_at(0, 0, recipe->bitmap->width, recipe->bitmap->height), recipe->part))
        memset(pixels, 0, count * sizeof *pixels);
    cut_out(recipe, colors ? colors : recipe->bitmap->pixels, size, sprite->width, pixels);
    if (recipe->copies.x * recipe->copies.y > 1)
        repeat_first_copy(pixels, size, sprite);
    if (colors)
        premultiply_all(pixels, (int64_t)count);
    if (recipe->bitmap->palette)
        sprite->has_special_stand_ins = classify_stand_ins(pixels, count, recipe);
    else
        recolor(pixels, count, recipe);
    sprite->pixels = pixels;
}

static struct source *source_of(struct sprite_cache *cache, const struct bitmap *bitmap)
{
    void **known = dictionary_slot(cache->by_bitmap, ADDRESS_KEY(bitmap));
    if (!*known) {
        struct source source = {.cache = cache, .bitmap = bitmap};
        *known = arena_copy(cache->arena, &source, 1, sizeof source);
        ARENA_APPEND(cache->arena, cache->sources, *known);
    }
    return *known;
}

const struct sprite *sprite_cache_get(struct sprite_cache *cache,
                                      const struct sprite_recipe *recipe)
{
    void **known = dictionary_slot(cache->by_recipe, recipe, sizeof *recipe);
    struct entry *entry = *known;
    if (entry) {
        entry->user_count++;
        return &entry->sprite;
    }
    entry = ARENA_NEW(cache->arena, struct entry);
    struct source *source = source_of(cache, recipe->bitmap);
    ARENA_APPEND(cache->arena, source->entries, entry);
    entry->user_count = 1;
    cache->sprite_count++;
    entry->recipe = *recipe;
    entry->first_pixel = cache->pixel_count;
    entry->first_row = cache->row_count;
    struct position size = turned_size(recipe);
    struct sprite *sprite = &entry->sprite;
    *sprite = (struct sprite){
        .width = size.x * recipe->copies.x,
        .height = size.y * recipe->copies.y,
        .serial = cache->sprite_count,
        .bitmap = recipe->bitmap,
        .color_key = recipe->color_key,
        .is_tinted = is_tinted(recipe),
        .is_faded = recipe->opacity < 255,
    };
    cache->row_count += (size_t)sprite->height;
    if (!is_whole_bitmap(recipe))
        cache->pixel_count += (size_t)(sprite->width * sprite->height);
    *known = entry;
    return sprite;
}

void sprite_release(const struct sprite *sprite)
{
    ((struct entry *)sprite)->user_count--;
}

size_t sprite_cache_size(const struct sprite_cache *cache)
{
    return cache->pixel_count * sizeof *cache->pixels + cache->row_count * sizeof *cache->rows;
}

static void finish_some_sprites(void *context, struct job job)
{
    const struct source *source = context;
    const struct sprite_cache *cache = source->cache;
    size_t first = job.index * SPRITES_IN_JOB;
    for (size_t i = first; i < first + SPRITES_IN_JOB && i < source->entries.count; i++) {
        struct entry *entry = source->entries.items[i];
        if (!entry->user_count)
            continue;
        if (is_whole_bitmap(&entry->recipe))
            entry->sprite.pixels = source->bitmap->pixels;
        else
            make_pixels(&entry->sprite, &entry->recipe, source->colors,
                        cache->pixels + entry->first_pixel);
        measure_rows(&entry->sprite, cache->rows + entry->first_row);
    }
}

/* The sprites are cut while the image is still in the processor's cache, and its memory can then
 * serve the next one. */
static void finish_source(void *context, struct job job)
{
    const struct sprite_cache *cache = context;
    struct source *source = cache->sources.items[job.index];
    int64_t row_count = 0;
    bool is_shown_whole = false;
    for (size_t i = 0; i < source->entries.count; i++) {
        const struct entry *entry = source->entries.items[i];
        if (!entry->user_count)
            continue;
        row_count = max64(row_count, entry->recipe.part.bottom);
        is_shown_whole |= is_whole_bitmap(&entry->recipe);
    }
    if (is_shown_whole)
        image_store_pin(source->bitmap);
    else if (cache->is_last)
        source->colors = image_store_decode_once(cache->images, source->bitmap, row_count);
    source->is_damaged = !source->colors && !image_store_decode(cache->images, source->bitmap);
    if (source->is_damaged)
        return;
    size_t job_count = (size_t)ceil_divide((int64_t)source->entries.count, SPRITES_IN_JOB);
    pipeline_run(&(struct pipeline){job_count, image_store_threads(cache->images), source,
                                    finish_some_sprites, NULL});
    free(source->colors);
}

static int compare_larger_first(const void *a, const void *b)
{
    const struct bitmap *first = (*(struct source *const *)a)->bitmap;
    const struct bitmap *second = (*(struct source *const *)b)->bitmap;
    return COMPARE(second->width * second->height, first->width * first->height);
}

bool sprite_cache_finish(struct sprite_cache *cache)
{
    cache->pixels = allocate_unset(cache->pixel_count, sizeof *cache->pixels);
    cache->rows = allocate_unset(cache->row_count, sizeof *cache->rows);
    arena_defer(cache->arena, free, cache->pixels);
    arena_defer(cache->arena, free, cache->rows);
    size_t count = cache->sources.count;
    /* The largest start first, so that no thread is left to finish one alone. */
    LIST_SORT(cache->sources, compare_larger_first);
    pipeline_run(
        &(struct pipeline){count, image_store_threads(cache->images), cache, finish_source, NULL});
    for (size_t i = 0; i < count; i++)
        if (cache->sources.items[i]->is_damaged)
            return false;
    return true;
}
