/* One fact a line, so that two versions of a map read well in a diff. */
#include "cli/commands/info_output.h"
#include "cli/messages.h"
#include "map/summary.h"

#include <inttypes.h>

const char *const layer_type_names[] = {"tilelayer", "objectgroup", "imagelayer", "group"};

const char *object_type_name(const struct object *object)
{
    return object->gid ? "tile" : shape_names[object->shape];
}

static void print_object(FILE *out, const struct object *object, int indent)
{
    fprintf(out, "%*s%s %" PRId64, indent, "", object_type_name(object), object->id);
    if (object->name[0])
        print_name(out, " ", object->name);
    fprintf(out, " at %.12g,%.12g", object->x, object->y);
    if (object->width != 0 || object->height != 0)
        fprintf(out, ", %.12g x %.12g", object->width, object->height);
    if (object->rotation != 0)
        fprintf(out, ", turned %.12g", object->rotation);
    if (object->gid)
        fprintf(out, ", gid %" PRIu32, object->gid);
    if (object->shape == SHAPE_TEXT)
        print_name(out, ", ", object->text->content);
    fputs(object->visible ? "\n" : ", hidden\n", out);
}

static void print_layer(FILE *out, const struct map *map, const struct layer *layer)
{
    int indent = 2;
    for (const struct layer *group = layer->group; group; group = group->group)
        indent += 2;
    fprintf(out, "%*s%s", indent, "", layer_type_names[layer->kind]);
    print_name(out, " ", layer->name);
    if (layer->cells) {
        struct cell_summary cells = summarize_cells(layer->cells, &map->tilesets);
        fprintf(out, ", %" PRId64 " tile%s, checksum %08" PRIx32, cells.tile_count,
                cells.tile_count == 1 ? "" : "s", cells.checksum);
    }
    if (layer->image)
        print_name(out, ", ", layer->image->path);
    if (layer->opacity < 1)
        fprintf(out, ", opacity %.4g", layer->opacity);
    if (layer->offset.x != 0 || layer->offset.y != 0)
        fprintf(out, ", offset %.12g,%.12g", layer->offset.x, layer->offset.y);
    fputs(layer->visible ? "\n" : ", hidden\n", out);
    for (size_t i = 0; i < layer->object_count; i++)
        print_object(out, &layer->objects[i], indent + 2);
}

static void print_tileset(FILE *out, struct tileset_entry entry)
{
    const struct tileset *tileset = entry.tileset;
    fprintf(out, "  from gid %" PRIu32, entry.first_gid);
    if (tileset->failure) {
        fputs(": ", out);
        print_escaped(out, tileset->failure);
    } else {
        print_name(out, ": ", tileset->name);
        fprintf(out, ", %" PRId64 " x %" PRId64, tileset->tile_width, tileset->tile_height);
        if (tileset->atlas)
            print_name(out, ", ", tileset->atlas->path);
        else
            fputs(", a collection of images", out);
    }
    fputc('\n', out);
}

static void print_map(FILE *out, const struct info *info, struct placed_map placed)
{
    const struct map *map = placed.map;
    struct grid grid = scene_grid(info->options, map);
    print_name(out, "\nMap ", map->path);
    if (map->path != info->world->path)
        fprintf(out, " at %" PRId64 ",%" PRId64, placed.position.x, placed.position.y);
    fprintf(out, "\nGrid: %s, ", orientation_names[grid.orientation]);
    if (map->infinite)
        fputs("infinite, with", out);
    else
        fprintf(out, "%" PRId64 " x %" PRId64, grid.columns, grid.rows);
    fprintf(out, " cells of %" PRId64 " x %" PRId64 "\nLayers, lowest first:\n", grid.tile_width,
            grid.tile_height);
    for (const struct layer *layer = map->layers; layer; layer = layer->next)
        print_layer(out, map, layer);
    fputs(map->tilesets.count ? "Tilesets:\n" : "", out);
    for (size_t i = 0; i < map->tilesets.count; i++)
        print_tileset(out, map->tilesets.entries[i]);
}

static void print_files(FILE *out, const char *heading, string_list files)
{
    if (files.count)
        fprintf(out, "\n%s:\n", heading);
    for (size_t i = 0; i < files.count; i++) {
        fputs("  ", out);
        print_escaped(out, files.items[i]);
        fputc('\n', out);
    }
}

void info_print_text(const struct info *info, FILE *out)
{
    fprintf(out, "Picture: %" PRId64 " x %" PRId64 " pixels, with the origin at %.12g,%.12g\n",
            info->size.x, info->size.y, info->origin.x, info->origin.y);
    if (info->animation_length)
        fprintf(out, "Animation: %" PRId64 " ms\n", info->animation_length);
    for (size_t i = 0; i < info->world->map_count; i++)
        print_map(out, info, info->world->maps[i]);
    print_files(out, "Files", info->files);
    print_files(out, "Missing files", info->missing_files);
}

void pick_print_text(struct pick pick, FILE *out)
{
    const struct stamp_source *hit = pick.source;
    if (!hit) {
        fputs("nothing\n", out);
        return;
    }
    struct arena scratch = {0};
    if (hit->layer)
        print_name(out, "layer ", layer_path(&scratch, hit->layer));
    else
        print_name(out, "sprite ", hit->sprite);
    arena_free(&scratch);
    if (hit->layer && hit->layer->cells)
        fprintf(out, ", cell %" PRId64 ",%" PRId64, pick.cell.x, pick.cell.y);
    if (hit->object)
        fprintf(out, ", object %" PRId64, hit->object->id);
    if (hit->object && hit->object->name[0])
        print_name(out, " ", hit->object->name);
    if (hit->gid)
        fprintf(out, ", gid %" PRIu32, hit->gid & ~GID_FLAGS);
    if (hit->map)
        print_name(out, ", in ", hit->map->path);
    fputc('\n', out);
}
