#include "map/map.h"

#include <stdlib.h>
#include <string.h>

const char *const orientation_names[] = {"orthogonal", "isometric", "staggered",
                                         "hexagonal",  "oblique",   NULL};

const char *const shape_names[] = {"rectangle", "ellipse",  "capsule", "point",
                                   "polygon",   "polyline", "text",    NULL};

const struct tileset_entry *tileset_list_find(const struct tileset_list *list, uint32_t gid)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->entries[middle].first_gid <= (gid & ~GID_FLAGS))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &list->entries[low - 1] : NULL;
}

static int compare_id_with_tile(const void *id, const void *tile)
{
    return COMPARE(*(const int64_t *)id, ((const struct tile *)tile)->id);
}

struct position tileset_atlas_layout(const struct tileset *tileset, struct position image_size)
{
    int64_t spacing = tileset->spacing, unused = tileset->margin - spacing;
    return (struct position){max64(0, image_size.x - unused) / (tileset->tile_width + spacing),
                             max64(0, image_size.y - unused) / (tileset->tile_height + spacing)};
}

struct rect tileset_atlas_part(const struct tileset *tileset, struct position image_size,
                               int64_t id)
{
    struct position layout = tileset_atlas_layout(tileset, image_size);
    if (id < 0 || id >= layout.x * layout.y)
        return (struct rect){0};
    return rect_at(tileset->margin + id % layout.x * (tileset->tile_width + tileset->spacing),
                   tileset->margin + id / layout.x * (tileset->tile_height + tileset->spacing),
                   tileset->tile_width, tileset->tile_height);
}

int64_t tileset_recorded_columns(const struct tileset *tileset)
{
    if (tileset->saved_columns > 0)
        return tileset->saved_columns;
    return tileset_atlas_layout(tileset, tileset->saved_atlas_size).x;
}

const struct tile *tileset_find_tile(const struct tileset *tileset, int64_t id)
{
    if (!tileset->tile_count)
        return NULL;
    return bsearch(&id, tileset->tiles, tileset->tile_count, sizeof *tileset->tiles,
                   compare_id_with_tile);
}

const struct tile *tileset_list_find_tile(const struct tileset_list *list, uint32_t gid)
{
    const struct tileset_entry *entry = tileset_list_find(list, gid);
    return entry ? tileset_find_tile(entry->tileset, (gid & ~GID_FLAGS) - entry->first_gid) : NULL;
}

int64_t tileset_frame_at(const struct tileset *tileset, int64_t id, int64_t time)
{
    const struct tile *tile = tileset_find_tile(tileset, id);
    if (!tile || !tile->frame_count)
        return id;
    /* A frame that takes no time stops the animation; on a boundary the earlier frame stays. */
    for (;;) {
        int64_t end = 0;
        for (size_t i = 0; i < tile->frame_count; i++) {
            end += tile->frames[i].duration;
            if (tile->frames[i].duration <= 0 || time <= end)
                return tile->frames[i].tile_id;
        }
        time = (time - 1) % end + 1;
    }
}

bool world_has_parallax(const struct world *world)
{
    for (size_t i = 0; i < world->map_count; i++)
        for (const struct layer *layer = world->maps[i].map->layers; layer; layer = layer->next)
            if (layer->parallax_lag.x != 0 || layer->parallax_lag.y != 0)
                return true;
    return false;
}

bool world_has_own_file(const struct world *world)
{
    return strcmp(world->path, world->maps[0].map->path) != 0;
}

struct world world_member(const struct world *world, size_t index)
{
    const struct placed_map *member = &world->maps[index];
    return (struct world){
        .path = member->map->path, .maps = member, .map_count = 1, .is_part = true};
}
