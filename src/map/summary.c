#include "map/summary.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_LENGTH = 4096 };

const char *layer_path(struct arena *arena, const struct layer *layer)
{
    struct arena scratch = {0};
    const char *path = layer->name;
    for (const struct layer *group = layer->group; group; group = group->group)
        path = arena_format(group->group ? &scratch : arena, "%s/%s", group->name, path);
    arena_free(&scratch);
    return path;
}

const char *object_title(struct arena *arena, const struct object *object)
{
    const char *title = object->id ? arena_format(arena, "object %" PRId64, object->id) : "object";
    return object->name[0] ? arena_format(arena, "%s '%s'", title, object->name) : title;
}

static uint32_t checksum(uint32_t before, const void *data, size_t size)
{
    return size ? libdeflate_crc32(before, data, size) : before;
}

static uint32_t tile_checksum(const struct tileset_list *tilesets, uint32_t gid)
{
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    if (!entry)
        return gid;
    const char *name = entry->tileset->name;
    return (uint32_t)hash_mix(checksum(0, name, strlen(name)) + 1, gid - entry->first_gid);
}

struct cell_summary summarize_cells(const struct cells *cells, const struct tileset_list *tilesets)
{
    uint32_t *tiles = allocate(cells_code_count(cells), sizeof *tiles);
    for (size_t code = 1; code < cells_code_count(cells); code++)
        tiles[code] = tile_checksum(tilesets, cells_gid(cells, code));
    struct cell_summary summary = {0, checksum(0, &cells->bounds, sizeof cells->bounds)};
    summary.checksum = checksum(summary.checksum, cells->blocks.items,
                                cells->blocks.count * sizeof *cells->blocks.items);
    for (size_t start = 0; start < cells->codes.count; start += BATCH_LENGTH) {
        uint32_t values[BATCH_LENGTH];
        size_t count = (size_t)min64(BATCH_LENGTH, (int64_t)(cells->codes.count - start));
        packed_array_read(&cells->codes, start, count, values);
        for (size_t i = 0; i < count; i++) {
            summary.tile_count += values[i] != 0;
            values[i] = tiles[values[i]];
        }
        summary.checksum = checksum(summary.checksum, values, count * sizeof *values);
    }
    free(tiles);
    return summary;
}
