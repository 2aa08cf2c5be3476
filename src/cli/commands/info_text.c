/* One fact a line, so that two versions of a map read well in a diff. */
#include "base/dictionary.h"
#include "base/names.h"
#include "cli/commands/info_output.h"
#include "cli/messages.h"
#include "map/detail_text.h"
#include "map/summary.h"

#include <inttypes.h>

const char *const layer_type_names[] = {"tilelayer", "objectgroup", "imagelayer", "group"};

const char *object_type_name(const struct object *object)
{
    return object->gid ? "tile" : shape_names[object->shape];
}

static void print_value(struct byte_sink *out, struct arena *scratch, const char *value)
{
    sink_text(out, ": ");
    print_escaped(out, value_text(scratch, value));
}

static void print_properties(struct byte_sink *out, struct arena *scratch, property_list properties,
                             bool are_items, int indent)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        sink_format(out, "%*s", indent, "");
        if (are_items)
            sink_text(out, "item");
        else
            print_name(out, "property ", property->name);
        sink_text(out, " (");
        print_escaped(out, property_type_text(scratch, property));
        sink_text(out, ")");
        if (!property_has_members(property))
            print_value(out, scratch, property->value);
        sink_text(out, "\n");
        print_properties(out, scratch, property->members, property_has_type(property, "list"),
                         indent + 2);
    }
}

/* Prints a line for each value, but for the attributes in `shown`, a NULL-terminated list of those
 * that the caller has printed. `details` may be NULL. */
static void print_details(struct byte_sink *out, const struct details *details,
                          const char *const *shown, int indent)
{
    struct arena scratch = {0};
    attribute_list attributes = details_attributes(&scratch, details);
    for (size_t i = 0; i < attributes.count; i++) {
        if (name_find(shown, attributes.items[i].name) >= 0)
            continue;
        sink_format(out, "%*s", indent, "");
        print_escaped(out, attributes.items[i].name);
        print_value(out, &scratch, attributes.items[i].value);
        sink_text(out, "\n");
    }
    print_properties(out, &scratch, details_properties(&scratch, details), false, indent);
    for (size_t i = 0; details && i < details->parts.count; i++) {
        const struct details *part = &details->parts.items[i];
        sink_format(out, "%*s", indent, "");
        print_escaped(out, part_title(&scratch, part));
        sink_text(out, "\n");
        print_details(out, part, (const char *[]){part_key(part), NULL}, indent + 2);
    }
    arena_free(&scratch);
}

static void print_tile_details(struct byte_sink *out, const struct tileset *tileset, int indent)
{
    for (size_t i = 0; i < tileset->tile_details_count; i++) {
        const struct details *tile = &tileset->tile_details[i];
        sink_format(out, "%*stile %" PRId64 "\n", indent, "", tile->id);
        print_details(out, tile, (const char *[]){"id", NULL}, indent + 2);
    }
}

static void print_object(struct byte_sink *out, const struct object *object, int indent)
{
    sink_format(out, "%*s%s %" PRId64, indent, "", object_type_name(object), object->id);
    if (object->name[0])
        print_name(out, " ", object->name);
    sink_format(out, " at %.12g,%.12g", object->x, object->y);
    if (object->width != 0 || object->height != 0)
        sink_format(out, ", %.12g x %.12g", object->width, object->height);
    if (object->rotation != 0)
        sink_format(out, ", turned %.12g", object->rotation);
    if (object->gid)
        sink_format(out, ", gid %" PRIu32, object->gid);
    if (object->shape == SHAPE_TEXT)
        print_name(out, ", ", object->text->content);
    sink_text(out, object->visible ? "\n" : ", hidden\n");
    static const char *const shown[] = {"id",       "name", "x",     "y",    "width",   "height",
                                        "rotation", "gid",  "shape", "text", "visible", NULL};
    print_details(out, object->details, shown, indent + 4);
}

static void print_layer(struct byte_sink *out, const struct map *map, const struct layer *layer)
{
    int indent = 2;
    for (const struct layer *group = layer->group; group; group = group->group)
        indent += 2;
    sink_format(out, "%*s%s", indent, "", layer_type_names[layer->kind]);
    print_name(out, " ", layer->name);
    if (layer->cells) {
        struct cell_summary cells = summarize_cells(layer->cells, &map->tilesets);
        sink_format(out, ", %" PRId64 " tile%s, checksum %08" PRIx32, cells.tile_count,
                    cells.tile_count == 1 ? "" : "s", cells.checksum);
    }
    if (layer->image)
        print_name(out, ", ", layer->image->path);
    if (layer->opacity < 1)
        sink_format(out, ", opacity %.12g", layer->opacity);
    if (layer->offset.x != 0 || layer->offset.y != 0)
        sink_format(out, ", offset %.12g,%.12g", layer->offset.x, layer->offset.y);
    sink_text(out, layer->visible ? "\n" : ", hidden\n");
    /* In a group, the line above has the combined values, which may hide the layer's own. */
    static const char *const shown_in_group[] = {"name", "image.source", NULL};
    static const char *const shown[] = {"name",    "image.source", "opacity", "offsetx",
                                        "offsety", "visible",      NULL};
    print_details(out, layer->details, layer->group ? shown_in_group : shown, indent + 4);
    for (size_t i = 0; i < layer->object_count; i++)
        print_object(out, &layer->objects[i], indent + 2);
}

/* The details of a tileset that several maps share are printed with the first. */
static void print_tileset(struct byte_sink *out, struct tileset_entry entry,
                          struct dictionary *printed)
{
    const struct tileset *tileset = entry.tileset;
    sink_format(out, "  from gid %" PRIu32, entry.first_gid);
    if (tileset->failure) {
        sink_text(out, ": ");
        print_escaped(out, tileset->failure);
    } else {
        print_name(out, ": ", tileset->name);
        sink_format(out, ", %" PRId64 " x %" PRId64, tileset->tile_width, tileset->tile_height);
        if (tileset->atlas)
            print_name(out, ", ", tileset->atlas->path);
        else
            sink_text(out, ", a collection of images");
    }
    sink_text(out, "\n");
    uintptr_t address = (uintptr_t)tileset;
    void **seen = dictionary_slot(printed, &address, sizeof address);
    if (*seen)
        return;
    *seen = printed;
    static const char *const shown[] = {"name", "tilewidth", "tileheight", "image.source", NULL};
    print_details(out, tileset->details, shown, 4);
    print_tile_details(out, tileset, 4);
}

static void print_map(struct byte_sink *out, const struct info *info, struct placed_map placed,
                      struct dictionary *printed_tilesets)
{
    const struct map *map = placed.map;
    struct grid grid = scene_grid(info->options, map);
    print_name(out, "\nMap ", map->path);
    if (map->path != info->world->path)
        sink_format(out, " at %" PRId64 ",%" PRId64, placed.position.x, placed.position.y);
    sink_format(out, "\nGrid: %s, ", orientation_names[grid.orientation]);
    if (map->infinite)
        sink_text(out, "infinite, with");
    else
        sink_format(out, "%" PRId64 " x %" PRId64, grid.columns, grid.rows);
    sink_format(out, " cells of %" PRId64 " x %" PRId64 "\n", grid.tile_width, grid.tile_height);
    static const char *const shown_if_infinite[] = {"orientation", "infinite", "tilewidth",
                                                    "tileheight", NULL};
    static const char *const shown[] = {"orientation", "width",      "height",
                                        "tilewidth",   "tileheight", NULL};
    print_details(out, map->details, map->infinite ? shown_if_infinite : shown, 2);
    sink_text(out, "Layers, lowest first:\n");
    for (const struct layer *layer = map->layers; layer; layer = layer->next)
        print_layer(out, map, layer);
    sink_text(out, map->tilesets.count ? "Tilesets:\n" : "");
    for (size_t i = 0; i < map->tilesets.count; i++)
        print_tileset(out, map->tilesets.entries[i], printed_tilesets);
}

static void print_files(struct byte_sink *out, const char *heading, string_list files)
{
    if (files.count)
        sink_format(out, "\n%s:\n", heading);
    for (size_t i = 0; i < files.count; i++) {
        sink_text(out, "  ");
        print_escaped(out, files.items[i]);
        sink_text(out, "\n");
    }
}

void info_print_text(const struct info *info, struct byte_sink *out)
{
    sink_format(out, "Picture: %" PRId64 " x %" PRId64 " pixels, with the origin at %.12g,%.12g\n",
                info->size.x, info->size.y, info->origin.x, info->origin.y);
    if (info->animation_length)
        sink_format(out, "Animation: %" PRId64 " ms\n", info->animation_length);
    if (info->world->details)
        sink_text(out, "\nWorld\n");
    print_details(out, info->world->details, (const char *[]){NULL}, 2);
    struct arena scratch = {0};
    struct dictionary *printed_tilesets = dictionary_new(&scratch);
    for (size_t i = 0; i < info->world->map_count; i++)
        print_map(out, info, info->world->maps[i], printed_tilesets);
    arena_free(&scratch);
    print_files(out, "Files", info->files);
    print_files(out, "Missing files", info->missing_files);
}

void pick_print_text(struct pick pick, struct byte_sink *out)
{
    const struct stamp_source *hit = pick.source;
    if (!hit) {
        sink_text(out, "nothing\n");
        return;
    }
    struct arena scratch = {0};
    if (hit->layer)
        print_name(out, "layer ", layer_path(&scratch, hit->layer));
    else
        print_name(out, "sprite ", hit->sprite);
    arena_free(&scratch);
    if (hit->layer && hit->layer->cells)
        sink_format(out, ", cell %" PRId64 ",%" PRId64, pick.cell.x, pick.cell.y);
    if (hit->object)
        sink_format(out, ", object %" PRId64, hit->object->id);
    if (hit->object && hit->object->name[0])
        print_name(out, " ", hit->object->name);
    if (hit->gid)
        sink_format(out, ", gid %" PRIu32, hit->gid & ~GID_FLAGS);
    if (hit->map)
        print_name(out, ", in ", hit->map->path);
    sink_text(out, "\n");
}
