/* Compares two operands. If they are maps that agree at their start, it goes on to find the times
 * at which animated tiles make them differ. Only the places where a tile changes are drawn for
 * that, and no picture is kept. */
#include "review/operand.h"

#include "animation/timeline.h"
#include "base/dictionary.h"
#include "base/digest.h"
#include "base/stated_limits.h"
#include "raster/painter.h"
#include "scene/visit.h"

#include <inttypes.h>
#include <stdlib.h>

/* What building a scene costs, in the steps of FREE_STEPS. */
enum { STEPS_PER_SCENE = 16 * 1024, STEPS_PER_CELL = 16 };

struct moment_search {
    struct scene_request requests[VERSION_COUNT];
    struct animated_tiles animated[VERSION_COUNT];
    moment_list moments;
    int64_t steps;
};

/* Builds a hash of all that the animated parts of one picture are drawn from. */
struct ingredients {
    struct image_store *images;
    const struct animated_tiles *animated;
    struct dictionary *tile_hashes;
    struct arena arena;
    uint64_t hash;
};

/* An empty `part` stands for the whole image. */
static uint64_t hash_art(const struct image_reference *image, const struct bitmap *bitmap,
                         struct rect part)
{
    struct rect whole = rect_at(0, 0, bitmap->width, bitmap->height);
    part = rect_is_empty(part) ? whole : rect_intersection(part, whole);
    uint64_t hash = image->color_key;
    for (int64_t y = part.top; y < part.bottom; y++)
        hash = hash_bytes(hash, bitmap->pixels + y * bitmap->width + part.left,
                          (size_t)rect_width(part) * sizeof *bitmap->pixels);
    return hash;
}

static uint64_t hash_tile_art(struct ingredients *ingredients, const struct tileset *tileset,
                              int64_t id)
{
    const struct tile *tile = tileset_find_tile(tileset, id);
    const struct image_reference *image = tile && !tileset->atlas ? tile->image : tileset->atlas;
    const struct bitmap *bitmap =
        image ? image_store_get(ingredients->images, image, IGNORE_ERROR) : NULL;
    if (!bitmap)
        return 0;
    struct position size = {bitmap->width, bitmap->height};
    return hash_art(image, bitmap,
                    tileset->atlas ? tileset_atlas_part(tileset, size, id) : tile->part);
}

/* For an animated tile, this covers the art and the duration of each frame. */
static uint64_t hash_tile(struct ingredients *ingredients, const struct stamp_source *source)
{
    const struct tileset_entry *entry = tileset_list_find(
        source->object ? source->object->tilesets : &source->map->tilesets, source->gid);
    if (!entry)
        return 0;
    int64_t id = (source->gid & ~GID_FLAGS) - entry->first_gid;
    uint64_t key[] = {(uintptr_t)entry->tileset, (uint64_t)id};
    uint64_t **known = dictionary_slot(ingredients->tile_hashes, key, sizeof key);
    if (*known)
        return **known;
    const struct tile *tile = source->animated;
    uint64_t hash = tile ? 0 : hash_tile_art(ingredients, entry->tileset, id);
    for (size_t i = 0; tile && i < tile->frame_count; i++) {
        hash = hash_mix(hash, (uint64_t)tile->frames[i].duration);
        hash = hash_mix(hash, hash_tile_art(ingredients, entry->tileset, tile->frames[i].tile_id));
    }
    *known = arena_copy(&ingredients->arena, &hash, 1, sizeof hash);
    return hash;
}

static bool touches_animation(const struct animated_tiles *animated, struct rect box)
{
    struct rect zones = rect_in_steps(box, animated->zone_size);
    for (int64_t y = zones.top; y < zones.bottom; y++)
        for (int64_t x = zones.left; x < zones.right; x++)
            if (animated->zones[y * animated->zone_count.x + x])
                return true;
    return false;
}

static void add_layer_style(struct ingredients *ingredients, const struct layer *layer)
{
    double style[] = {layer->opacity, layer->mode, layer->color, layer->offset.x, layer->offset.y};
    ingredients->hash = hash_bytes(ingredients->hash, style, sizeof style);
    ingredients->hash = hash_bytes(ingredients->hash, layer->tint, sizeof layer->tint);
}

static void add_stamp(void *context, const struct shown_stamp *shown)
{
    struct ingredients *ingredients = context;
    const struct stamp_source *source = shown->source;
    if (!source->layer || !touches_animation(ingredients->animated, shown->box))
        return;
    add_layer_style(ingredients, source->layer);
    const struct object *object = source->object;
    double style[] = {source->gid & GID_FLAGS, source->level, object ? object->opacity : 1,
                      object ? object->rotation : 0, object ? object->shape : 0};
    ingredients->hash = hash_bytes(ingredients->hash, style, sizeof style);
    ingredients->hash = hash_bytes(ingredients->hash, &shown->box, sizeof shown->box);
    if (source->gid)
        ingredients->hash = hash_mix(ingredients->hash, hash_tile(ingredients, source));
}

/* A visit of the scene leaves out images that repeat, so all are taken from the model. */
static void add_image_layers(struct ingredients *ingredients, const struct map *map)
{
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        const struct bitmap *bitmap =
            layer->image ? image_store_get(ingredients->images, layer->image, IGNORE_ERROR) : NULL;
        if (!bitmap)
            continue;
        add_layer_style(ingredients, layer);
        ingredients->hash =
            hash_mix(ingredients->hash, hash_art(layer->image, bitmap, (struct rect){0}));
    }
}

static uint64_t hash_animated_parts(const struct scene_request *request, const struct scene *scene,
                                    const struct animated_tiles *animated)
{
    if (!animated->tiles.count)
        return 0;
    struct ingredients ingredients = {.images = request->session->images, .animated = animated};
    ingredients.tile_hashes = dictionary_new(&ingredients.arena);
    scene_visit(scene, rect_at(0, 0, scene->view.size.x, scene->view.size.y), VISIT_ALL, add_stamp,
                &ingredients);
    for (size_t i = 0; i < request->world.map_count; i++)
        add_image_layers(&ingredients, request->world.maps[i].map);
    arena_free(&ingredients.arena);
    return ingredients.hash;
}

/* If the tiles of both sides take too long to come round together, the search is cut short. It
 * still lasts for twice the longest animation, by when any two that differ have shown it. */
static bool list_moments(struct moment_search *search)
{
    struct animated_tiles both = {0};
    int64_t longest = 0;
    for (enum version version = BEFORE; version <= AFTER; version++) {
        for (size_t i = 0; i < search->animated[version].tiles.count; i++) {
            struct tracked_tile tracked = search->animated[version].tiles.items[i];
            LIST_APPEND(both.tiles, tracked);
            int64_t length = 0;
            for (size_t frame = 0; frame < tracked.tile->frame_count; frame++)
                length += tracked.tile->frames[frame].duration;
            longest = max64(longest, length);
        }
    }
    int64_t start = search->requests[AFTER].options.time;
    int64_t length = timeline_loop_length(&both, start);
    if (length > MAX_OWN_LOOP)
        length = max64(MAX_OWN_LOOP, 2 * longest + 1);
    bool is_whole = timeline_cut(&both, start, length, 1, &search->moments);
    animated_tiles_free(&both);
    return is_whole;
}

/* Compares the zones in which a tile of `animated` changes as the moment starts. */
static bool changed_zones_differ(struct moment_search *search,
                                 const struct animated_tiles *animated, struct moment moment,
                                 struct scene *const scenes[VERSION_COUNT])
{
    timing_group_set changes =
        animated_tiles_changes(animated, moment.end, moment.end - moment.duration);
    struct position size = scenes[AFTER]->view.size, count = animated->zone_count;
    size_t area = (size_t)(animated->zone_size.x * animated->zone_size.y);
    uint32_t *pixels = allocate(VERSION_COUNT * area, sizeof *pixels);
    struct painter *painters[] = {painter_new(scenes[BEFORE], chosen_kernels()),
                                  painter_new(scenes[AFTER], chosen_kernels())};
    bool differ = false;
    for (int64_t i = 0; !differ && i < count.x * count.y; i++) {
        if (!(animated->zones[i] & changes))
            continue;
        struct rect zone =
            rect_magnified(rect_at(i % count.x, i / count.x, 1, 1), animated->zone_size);
        zone = rect_intersection(zone, rect_at(0, 0, size.x, size.y));
        for (enum version version = BEFORE; version <= AFTER; version++) {
            struct surface surface = surface_of(pixels + version * area, zone);
            painter_draw(painters[version], &surface);
        }
        differ = memcmp(pixels, pixels + area, (size_t)rect_area(zone) * sizeof *pixels) != 0;
        search->steps += rect_area(zone);
    }
    painter_free(painters[BEFORE]);
    painter_free(painters[AFTER]);
    free(pixels);
    return differ;
}

static bool compare_moment(struct moment_search *search, struct moment moment, bool *differs,
                           struct error *err)
{
    struct scene *scenes[VERSION_COUNT] = {0};
    bool is_built = true;
    for (enum version version = BEFORE; is_built && version <= AFTER; version++) {
        struct scene_request request = search->requests[version];
        request.options.time = moment.end;
        scenes[version] = scene_of_request(&request, err);
        is_built = scenes[version];
    }
    *differs = false;
    for (enum version version = BEFORE; is_built && !*differs && version <= AFTER; version++) {
        search->steps += STEPS_PER_SCENE + STEPS_PER_CELL * scenes[version]->cell_count;
        *differs = changed_zones_differ(search, &search->animated[version], moment, scenes);
    }
    /* The caller goes on to compare the whole pictures. */
    if (*differs)
        search->steps += scenes[AFTER]->view.size.x * scenes[AFTER]->view.size.y;
    scene_free(scenes[BEFORE]);
    scene_free(scenes[AFTER]);
    return is_built;
}

/* A frame whose art is missing differs. The operands are left showing the moment that does. */
static bool search_moments(struct moment_search *search, struct operand operands[VERSION_COUNT],
                           const struct diff_settings *settings, cluster_list *clusters,
                           struct pixel_changes *pixels, struct error *err)
{
    const struct scene_request *request = &search->requests[AFTER];
    if (!list_moments(search))
        return fail_with_too_many_frames(&request->world, err);
    for (size_t i = 0; i < search->moments.count && !pixels->differ; i++) {
        struct moment moment = search->moments.items[i];
        int64_t start = moment.end - moment.duration - request->options.time;
        if ((double)search->steps > FREE_STEPS)
            return FAIL(err, "comparing the animations passes the limit on work at %" PRId64 " ms",
                        start);
        bool differs;
        if (!compare_moment(search, moment, &differs, err))
            return false;
        if (!differs)
            continue;
        for (enum version version = BEFORE; version <= AFTER; version++)
            if (!operand_prepare_moment(&operands[version], settings, start, err))
                return false;
        if (!pixel_changes_find(operands_comparison(operands, settings),
                                (struct comparison_extras){.clusters = clusters}, pixels, err))
            return false;
        pixels->is_timed = true;
        pixels->time = start;
    }
    return true;
}

/* There is no search if the animated tiles, and all that lies over and under them, have the same
 * places, art and timing on both sides. */
static bool compare_later_moments(struct operand operands[VERSION_COUNT],
                                  const struct diff_settings *settings, cluster_list *clusters,
                                  struct pixel_changes *pixels, struct error *err)
{
    struct moment_search search = {0};
    uint64_t hashes[VERSION_COUNT];
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct scene *scene = playback_state(operands[version].playback)->scene;
        search.requests[version] = operands[version].request;
        search.requests[version].options.warnings = NULL;
        search.requests[version].options.allow_missing = true;
        animated_tiles_find(&search.animated[version], scene);
        hashes[version] =
            hash_animated_parts(&operands[version].request, scene, &search.animated[version]);
    }
    bool done = hashes[BEFORE] == hashes[AFTER] ||
                search_moments(&search, operands, settings, clusters, pixels, err);
    animated_tiles_free(&search.animated[BEFORE]);
    animated_tiles_free(&search.animated[AFTER]);
    free(search.moments.items);
    return done;
}

bool operands_compare(struct operand operands[VERSION_COUNT], const struct diff_settings *settings,
                      struct comparison_extras extras, struct pixel_changes *pixels,
                      struct error *err)
{
    struct playback *before = operands[BEFORE].playback, *after = operands[AFTER].playback;
    bool are_stills = playback_state(before)->scene && playback_state(after)->scene;
    if (!are_stills)
        extras.observer = (struct run_observer){0};
    if (!playback_changes_find(before, after, settings->tolerance, extras, pixels, err))
        return false;
    bool has_indexes = settings->keeps_palette && operands[BEFORE].path && operands[AFTER].path;
    if (has_indexes && !pixels->differ &&
        !playback_index_changes_find(before, after, settings->tolerance, pixels, extras.clusters,
                                     err))
        return false;
    return pixels->differ || !are_stills ||
           compare_later_moments(operands, settings, extras.clusters, pixels, err);
}
