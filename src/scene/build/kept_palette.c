/* Makes sure that a scene which is to keep its images' palette only copies their pixels, and finds
 * that palette. */
#include "scene/build/steps.h"

struct palette_search {
    struct builder *builder;
    struct kept_palette *kept;
    const struct bitmap *first; /* The palette is this image's. It is NULL until one is seen. */
    const struct bitmap *last;  /* This one was accepted last, with `last_key`. */
    uint32_t last_key;
};

static bool fail_with_other_palette(const struct palette_search *search,
                                    const struct bitmap *bitmap, const struct color_map *other)
{
    struct error *err = search->builder->err;
    const struct color_map *own = &search->kept->map;
    size_t index = 0;
    while (index < own->count && own->colors[index] == other->colors[index])
        index++;
    error_set(err, "the palettes of %s and %s differ: ", image_store_path(search->first),
              image_store_path(bitmap));
    if (own->count != other->count)
        error_append(err, "they have %zu and %zu entries", own->count, other->count);
    else if ((own->colors[index] ^ other->colors[index]) & ~COLOR_OPAQUE)
        error_append(err, "entry %zu has another colour", index);
    else
        error_append(err, "entry %zu has another transparency or colour key", index);
    error_classify(err, ERROR_PALETTES_DIFFER);
    return false;
}

static bool take_palette(struct palette_search *search, const struct bitmap *bitmap, uint32_t key)
{
    if (search->last && bitmap == search->last && key == search->last_key)
        return true;
    if (!bitmap->palette)
        return FAIL_AS(search->builder->err, ERROR_NO_PALETTE, "%s has no palette",
                       image_store_path(bitmap));
    struct color_map map = color_map_keyed(bitmap->palette, key);
    if (!search->first) {
        search->first = bitmap;
        search->kept->map = map;
    }
    search->last = bitmap;
    search->last_key = key;
    if (!color_maps_equal(&map, &search->kept->map))
        return fail_with_other_palette(search, bitmap, &map);
    return true;
}

static bool fail_with_outline(const struct stamp_source *source, struct error *err)
{
    if (!source || !source->object || source->object->gid)
        return FAIL_AS(err, ERROR_PALETTE_OVERLAY, "an overlay would add colours to the palette");
    if (source->object->shape == SHAPE_TEXT)
        return FAIL_AS(err, ERROR_PALETTE_TEXT, "text would add colours to the palette");
    return FAIL_AS(err, ERROR_PALETTE_SHAPE, "a shape would add colours to the palette");
}

/* Names what keeps the stamp from just copying its image's colours, or returns NULL. */
static const char *find_recoloring(const struct stamp *stamp)
{
    if (stamp->sprite->is_faded || stamp->opacity < 255)
        return "opacity";
    if (stamp->sprite->is_tinted)
        return "tint";
    return stamp->mode == BLEND_NORMAL || stamp->mode == BLEND_INDEXES ? NULL : "blend mode";
}

static bool take_stamp(struct palette_search *search, struct stamp *stamp)
{
    const struct scene_options *options = search->builder->options;
    struct error *err = search->builder->err;
    const struct sprite *sprite = stamp->sprite;
    if (stamp_is_blank(stamp))
        return true;
    if (!sprite)
        return fail_with_outline(stamp->source, err);
    if (!image_store_path(sprite->bitmap))
        return FAIL(err, "the marker of a missing tile would add colours to the palette; "
                         "restore the tile, or hide the layer");
    const char *recoloring = find_recoloring(stamp);
    if (recoloring)
        return FAIL_AS(err, ERROR_PALETTE_LAYER, "its %s would mix colours", recoloring);
    if (stamp->kind == STAMP_WARP && (options->filter != FILTER_NEAREST || options->soft_edges))
        return FAIL_AS(err, ERROR_PALETTE_SMOOTHING,
                       "smoothing a stretched or turned tile would mix colours");
    if (sprite->has_special_stand_ins) {
        stamp->mode = BLEND_INDEXES;
        search->kept->has_special_stand_ins = true;
    }
    return take_palette(search, sprite->bitmap, sprite->color_key);
}

static bool take_pass(struct palette_search *search, const struct pass *pass)
{
    struct builder *builder = search->builder;
    for (size_t i = 0; i < pass->stamp_count; i++) {
        const struct stamp_source *source = pass->stamps[i].source;
        if (take_stamp(search, &pass->stamps[i]))
            continue;
        if (source && source->layer)
            return FAIL_IN(builder->err, "%s:%d: layer '%s'", source->map->path,
                           source->object ? source->object->line : source->layer->line,
                           source->layer->name);
        return FAIL_IN(builder->err, "%s", builder->world->path);
    }
    return true;
}

static bool take_passes(struct palette_search *search, const pass_list *passes)
{
    for (size_t i = 0; i < passes->count; i++) {
        size_t count;
        const struct pass *parts = pass_parts(&passes->items[i], &count);
        for (size_t k = 0; k < count; k++)
            if (!take_pass(search, &parts[k]))
                return false;
    }
    return true;
}

/* A picture in which nothing is drawn, such as that of an empty layer, still needs a palette. */
static bool take_first_atlas(struct palette_search *search)
{
    struct builder *builder = search->builder;
    for (size_t i = 0; i < builder->world->map_count; i++) {
        const struct tileset_list *tilesets = &builder->world->maps[i].map->tilesets;
        for (size_t k = 0; k < tilesets->count; k++) {
            const struct image_reference *atlas = tilesets->entries[k].tileset->atlas;
            if (!atlas)
                continue;
            const struct bitmap *bitmap = image_store_get(builder->images, atlas, builder->err);
            if (!bitmap)
                return false;
            return take_palette(search, bitmap, atlas->color_key);
        }
    }
    return FAIL(builder->err, "nothing is drawn and there is no atlas, so there is no palette");
}

static bool is_whole_number(struct ratio ratio)
{
    return ratio.numerator % ratio.denominator == 0;
}

static bool check_view(const struct builder *builder, const struct kept_palette *kept)
{
    const struct view *view = &builder->view;
    enum filter filter = builder->options->filter;
    bool copies_pixels =
        is_whole_number(view->scale_x) && is_whole_number(view->scale_y) && !view->projected;
    if (filter == FILTER_SMOOTH || (filter == FILTER_AREA && !copies_pixels))
        return FAIL_AS(builder->err, ERROR_PALETTE_SMOOTHING, "smoothing would mix colours");
    /* The projection lays the flat picture over the background as if all of it were opaque. */
    bool has_background = builder->options->background || builder->options->map_background;
    if (view->projected && has_background && kept->has_special_stand_ins)
        return FAIL(builder->err,
                    "%s cannot put this palette's see-through entries on a background; "
                    "leave the background out",
                    setting_name(SETTING_ISOMETRIC));
    return true;
}

static bool find_background(const struct builder *builder, struct kept_palette *kept)
{
    const struct scene_options *options = builder->options;
    uint32_t color =
        options->map_background ? builder->world->maps[0].map->background : options->background;
    if (!alpha_of(color))
        return true;
    for (size_t i = 0; i < kept->map.count; i++) {
        if (kept->map.colors[i] != color)
            continue;
        kept->background = color_map_stand_in(&kept->map, i);
        kept->has_special_stand_ins |= alpha_of(color) < 255;
        return true;
    }
    return FAIL_AS(builder->err, ERROR_PALETTE_BACKGROUND,
                   "the background, #%08x, is not in the palette", swap_red_and_blue(color));
}

static void choose_shown_colors(const struct scene_options *options, struct kept_palette *kept)
{
    kept->empty_index = color_map_empty_index(&kept->map);
    for (size_t i = 0; i < kept->map.count; i++) {
        uint32_t color = kept->map.colors[i];
        if (options->shows_indexes)
            kept->shown[i] = stand_in(i, STAND_IN_PLAIN);
        else if (options->flatten)
            kept->shown[i] = color | COLOR_OPAQUE;
        else
            kept->shown[i] = alpha_of(color) ? color : 0;
    }
}

static bool complete_palette(struct palette_search *search)
{
    if (!search->first && !take_first_atlas(search))
        return false;
    if (!check_view(search->builder, search->kept))
        return false;
    return find_background(search->builder, search->kept);
}

bool keep_palette(struct builder *builder, struct scene *scene)
{
    struct palette_search search = {.builder = builder,
                                    .kept = ARENA_NEW(builder->arena, struct kept_palette)};
    if (!take_passes(&search, &builder->passes))
        return false;
    if (!take_passes(&search, &builder->view_passes))
        return false;
    if (!complete_palette(&search))
        return FAIL_IN(builder->err, "%s", builder->world->path);
    choose_shown_colors(builder->options, search.kept);
    scene->kept = search.kept;
    return true;
}
