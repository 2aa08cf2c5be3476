/* Counts what a scene would be built from, before any of it is. Worlds, templates and tiles are
 * each written once and used many times, so a file's size says little about it. */
#include "base/stated_limits.h"
#include "scene/build/label.h"

#include <inttypes.h>
#include <string.h>

struct census {
    const struct overlays *overlays;
    int64_t things, points_and_frames;
};

static bool is_within_limits(const struct census *census)
{
    return census->things <= MOST_THINGS && census->points_and_frames <= MOST_POINTS_AND_FRAMES;
}

static void count_tile(struct census *census, const struct tileset_list *tilesets, uint32_t gid)
{
    const struct tile *tile = tileset_list_find_tile(tilesets, gid);
    if (!tile)
        return;
    census->points_and_frames += (int64_t)tile->frame_count;
    for (size_t i = 0; census->overlays->collision && i < tile->collision_shape_count; i++) {
        census->things++;
        census->points_and_frames += (int64_t)tile->collision_shapes[i].point_count;
    }
}

static void count_object(struct census *census, const struct object *object)
{
    census->things++;
    census->points_and_frames += (int64_t)object->point_count;
    if (object->gid)
        count_tile(census, object->tilesets, object->gid);
    if (object->text)
        census->things += (int64_t)strnlen(object->text->content, LONGEST_TEXT);
    if (census->overlays->names)
        census->things += (int64_t)strnlen(object->name, LONGEST_LABEL_TEXT);
}

static void count_content(struct census *census, const struct map *map, const struct layer *layer)
{
    size_t code_count = layer->cells ? cells_code_count(layer->cells) : 0;
    for (size_t code = 1; code < code_count && is_within_limits(census); code++) {
        census->things++;
        count_tile(census, &map->tilesets, cells_gid(layer->cells, code));
    }
    for (size_t i = 0; i < layer->object_count && is_within_limits(census); i++)
        count_object(census, &layer->objects[i]);
}

static bool fail_at(struct builder *builder, const struct census *census, const struct map *map,
                    const struct layer *layer)
{
    bool things = census->things > MOST_THINGS;
    return FAIL(
        builder->err, "%s:%d: layer '%s': the picture passes the limit of %" PRId64 " %s in all",
        map->path, layer->line, layer->name, things ? MOST_THINGS : MOST_POINTS_AND_FRAMES,
        things ? "layers, distinct tiles, objects and characters" : "points and frames of tiles");
}

bool check_census(struct builder *builder)
{
    struct census census = {.overlays = &builder->options->overlays};
    for (size_t i = 0; i < builder->world->map_count; i++) {
        const struct map *map = builder->world->maps[i].map;
        for (const struct layer *layer = map->layers; layer; layer = layer->next) {
            census.things++;
            if (chooser_takes_layer(builder->chooser, layer))
                count_content(&census, map, layer);
            if (!is_within_limits(&census))
                return fail_at(builder, &census, map, layer);
        }
    }
    return true;
}
