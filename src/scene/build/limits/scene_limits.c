/* Counts what a scene would be built from, before any of it is. Worlds, templates and tiles are
 * each written once and used many times, so a file's size says little about it. */
#include "scene/build/steps.h"

#include "base/stated_limits.h"
#include "scene/build/overlays/label.h"

#include <inttypes.h>
#include <string.h>

struct scene_counts {
    const struct overlays *overlays;
    int64_t things, points_and_frames;
};

static bool is_within_limits(const struct scene_counts *counts)
{
    return counts->things <= MAX_THINGS && counts->points_and_frames <= MAX_POINTS_AND_FRAMES;
}

static void count_tile(struct scene_counts *counts, const struct tileset_list *tilesets,
                       uint32_t gid)
{
    const struct tile *tile = tileset_list_find_tile(tilesets, gid);
    if (!tile)
        return;
    counts->points_and_frames += (int64_t)tile->frame_count;
    for (size_t i = 0; counts->overlays->collision && i < tile->collision_shape_count; i++) {
        counts->things++;
        counts->points_and_frames += (int64_t)tile->collision_shapes[i].point_count;
    }
}

static void count_object(struct scene_counts *counts, const struct object *object)
{
    counts->things++;
    counts->points_and_frames += (int64_t)object->point_count;
    if (object->gid)
        count_tile(counts, object->tilesets, object->gid);
    if (object->text)
        counts->things += (int64_t)strnlen(object->text->content, MAX_TEXT);
    if (counts->overlays->names)
        counts->things += (int64_t)strnlen(object->name, MAX_LABEL_TEXT);
}

static void count_content(struct scene_counts *counts, const struct map *map,
                          const struct layer *layer)
{
    size_t code_count = layer->cells ? cells_code_count(layer->cells) : 0;
    for (size_t code = 1; code < code_count && is_within_limits(counts); code++) {
        counts->things++;
        count_tile(counts, &map->tilesets, cells_gid(layer->cells, code));
    }
    for (size_t i = 0; i < layer->object_count && is_within_limits(counts); i++)
        count_object(counts, &layer->objects[i]);
}

static bool fail_at(const struct layer_place *place, int64_t limit, const char *noun,
                    struct error *err)
{
    return FAIL(err, "%s:%d: layer '%s': the picture passes the limit of %" PRId64 " %s in all",
                place->map->path, place->layer->line, place->layer->name, limit, noun);
}

bool check_scene_limits(struct builder *builder)
{
    struct scene_counts counts = {.overlays = &builder->options->overlays};
    struct layer_place place = {0};
    while (builder_next_layer(builder, &place)) {
        counts.things++;
        if (layer_filter_takes_layer(builder->layer_filter, place.layer))
            count_content(&counts, place.map, place.layer);
        if (counts.things > MAX_THINGS)
            return fail_at(&place, MAX_THINGS, "layers, distinct tiles, objects and characters",
                           builder->err);
        if (counts.points_and_frames > MAX_POINTS_AND_FRAMES)
            return fail_at(&place, MAX_POINTS_AND_FRAMES, "points and frames of tiles",
                           builder->err);
    }
    return true;
}
