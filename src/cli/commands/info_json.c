/* Lists are flat: a layer names its groups in its path, and each thing names its map. */
#include "cli/commands/info_output.h"
#include "files/json_writer.h"
#include "map/detail_text.h"
#include "map/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The JSON writer nests only so far. What is deeper is written as text. */
enum { MAX_JSON_DEPTH = 32 };

/* A value that is not of its type is written as the text that it is. */
static void write_scalar(struct json_writer *json, const char *key, const struct property *property)
{
    const char *text = property->value;
    char *end;
    double number = strtod(text, &end);
    bool is_flag = !strcmp(text, "true") || !strcmp(text, "false");
    if (property_is_number(property) && *text && !*end && isfinite(number))
        json_real(json, key, number);
    else if (property_has_type(property, "bool") && is_flag)
        json_bool(json, key, *text == 't');
    else
        json_string(json, key, text);
}

static void write_property(struct json_writer *json, const char *key,
                           const struct property *property, int depth)
{
    const property_list *members = &property->members;
    if (!property_has_members(property)) {
        write_scalar(json, key, property);
    } else if (depth == MAX_JSON_DEPTH) {
        struct arena scratch = {0};
        json_string(json, key, property_text(&scratch, property));
        arena_free(&scratch);
    } else if (property_has_type(property, "list")) {
        json_begin_array(json, key);
        for (size_t i = 0; i < members->count; i++)
            write_property(json, NULL, &members->items[i], depth + 1);
        json_end_array(json);
    } else {
        json_begin_object(json, key);
        for (size_t i = 0; i < members->count; i++)
            write_property(json, members->items[i].name, &members->items[i], depth + 1);
        json_end_object(json);
    }
}

static void write_properties(struct json_writer *json, property_list properties)
{
    write_property(json, "properties",
                   &(struct property){.type = "class", .value = "", .members = properties}, 0);
}

static void write_attributes_at(struct json_writer *json, const struct details *details, int depth);

static void write_part(struct json_writer *json, const struct details *part, int depth)
{
    json_begin_object(json, NULL);
    json_string(json, "kind", part->kind);
    if (depth < MAX_JSON_DEPTH) {
        write_attributes_at(json, part, depth + 1);
        write_properties(json, part->properties);
    } else {
        struct arena scratch = {0};
        json_string(json, "text", details_text(&scratch, part));
        arena_free(&scratch);
    }
    json_end_object(json);
}

static void write_attributes_at(struct json_writer *json, const struct details *details, int depth)
{
    struct arena scratch = {0};
    attribute_list attributes = details_attributes(&scratch, details);
    json_begin_object(json, "attributes");
    for (size_t i = 0; i < attributes.count; i++)
        json_string(json, attributes.items[i].name, attributes.items[i].value);
    json_end_object(json);
    arena_free(&scratch);
    if (!details || !details->parts.count)
        return;
    json_begin_array(json, "parts");
    for (size_t i = 0; i < details->parts.count; i++)
        write_part(json, &details->parts.items[i], depth);
    json_end_array(json);
}

/* Adds "attributes", and "parts" if there are any, to the open object. `details` may be NULL. */
static void write_attributes(struct json_writer *json, const struct details *details)
{
    write_attributes_at(json, details, 0);
}

static void write_details(struct json_writer *json, const struct details *details)
{
    struct arena scratch = {0};
    write_attributes(json, details);
    write_properties(json, details_properties(&scratch, details));
    arena_free(&scratch);
}

static void write_grid(struct json_writer *json, const struct info *info, const struct map *map)
{
    struct grid grid = scene_grid(info->options, map);
    json_string(json, "orientation", orientation_names[grid.orientation]);
    json_bool(json, "infinite", map->infinite);
    json_integer(json, "columns", grid.columns);
    json_integer(json, "rows", grid.rows);
    json_integer(json, "tilewidth", grid.tile_width);
    json_integer(json, "tileheight", grid.tile_height);
}

static void write_placement(struct json_writer *json, const struct info *info,
                            struct placed_map placed)
{
    json_begin_object(json, NULL);
    json_string(json, "file", placed.map->path);
    json_integer(json, "x", placed.position.x);
    json_integer(json, "y", placed.position.y);
    write_grid(json, info, placed.map);
    write_details(json, placed.map->details);
    json_end_object(json);
}

static void write_object(struct json_writer *json, const struct object *object)
{
    json_begin_object(json, NULL);
    json_integer(json, "id", object->id);
    json_string(json, "name", object->name);
    json_string(json, "type", object_type_name(object));
    json_string(json, "class", object->class_name);
    json_bool(json, "visible", object->visible);
    json_real(json, "x", object->x);
    json_real(json, "y", object->y);
    json_real(json, "width", object->width);
    json_real(json, "height", object->height);
    struct arena scratch = {0};
    write_attributes(json, object->details);
    write_properties(json, object_properties(&scratch, object));
    arena_free(&scratch);
    json_end_object(json);
}

static void write_layer_name(struct json_writer *json, const char *key, const struct layer *layer)
{
    struct arena scratch = {0};
    json_string(json, key, layer ? layer->name : NULL);
    json_string(json, "path", layer ? layer_path(&scratch, layer) : NULL);
    arena_free(&scratch);
}

static void write_layers(struct json_writer *json, const struct info *info,
                         struct placed_map placed)
{
    (void)info;
    for (const struct layer *layer = placed.map->layers; layer; layer = layer->next) {
        json_begin_object(json, NULL);
        write_layer_name(json, "name", layer);
        json_string(json, "type", layer_type_names[layer->kind]);
        json_bool(json, "visible", layer->visible);
        json_real(json, "opacity", layer->opacity);
        json_string(json, "map", placed.map->path);
        write_details(json, layer->details);
        if (layer->cells)
            json_integer(json, "tiles",
                         summarize_cells(layer->cells, &placed.map->tilesets).tile_count);
        if (layer->kind == OBJECT_LAYER) {
            json_begin_array(json, "objects");
            for (size_t i = 0; i < layer->object_count; i++)
                write_object(json, &layer->objects[i]);
            json_end_array(json);
        }
        json_end_object(json);
    }
}

static void write_tiles(struct json_writer *json, const struct tileset *tileset)
{
    json_begin_array(json, "tiles");
    for (size_t i = 0; i < tileset->tile_details_count; i++) {
        json_begin_object(json, NULL);
        json_integer(json, "id", tileset->tile_details[i].id);
        write_details(json, &tileset->tile_details[i]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_tilesets(struct json_writer *json, const struct info *info,
                           struct placed_map placed)
{
    (void)info;
    for (size_t i = 0; i < placed.map->tilesets.count; i++) {
        struct tileset_entry entry = placed.map->tilesets.entries[i];
        const struct tileset *tileset = entry.tileset;
        json_begin_object(json, NULL);
        json_string(json, "name", tileset->name);
        json_integer(json, "firstgid", entry.first_gid);
        json_integer(json, "tilewidth", tileset->tile_width);
        json_integer(json, "tileheight", tileset->tile_height);
        json_string(json, "file", tileset->path);
        json_string(json, "image", tileset->atlas ? tileset->atlas->path : NULL);
        json_string(json, "error", tileset->failure);
        json_string(json, "map", placed.map->path);
        write_details(json, tileset->details);
        write_tiles(json, tileset);
        json_end_object(json);
    }
}

static void write_for_each_map(struct json_writer *json, const char *key, const struct info *info,
                               void (*write)(struct json_writer *, const struct info *,
                                             struct placed_map))
{
    json_begin_array(json, key);
    for (size_t i = 0; i < info->world->map_count; i++)
        write(json, info, info->world->maps[i]);
    json_end_array(json);
}

void info_print_json(const struct info *info, struct byte_sink *out)
{
    struct json_writer *json = json_writer_new(out, true);
    json_begin_object(json, NULL);
    json_integer(json, "width", info->size.x);
    json_integer(json, "height", info->size.y);
    json_begin_array(json, "origin");
    json_real(json, NULL, info->origin.x);
    json_real(json, NULL, info->origin.y);
    json_end_array(json);
    write_grid(json, info, info->world->maps[0].map);
    json_integer(json, "animation", info->animation_length);
    const struct world *world = info->world;
    write_details(json, world->details ? world->details : world->maps[0].map->details);
    write_for_each_map(json, "maps", info, write_placement);
    write_for_each_map(json, "layers", info, write_layers);
    write_for_each_map(json, "tilesets", info, write_tilesets);
    json_strings(json, "files", info->files.items, info->files.count);
    json_strings(json, "missing", info->missing_files.items, info->missing_files.count);
    json_end_object(json);
    json_writer_free(json);
}

static void write_hit(struct json_writer *json, const struct stamp_source *hit,
                      struct position cell)
{
    json_begin_object(json, "hit");
    write_layer_name(json, "layer", hit->layer);
    if (hit->layer && hit->layer->cells)
        json_position(json, "cell", cell);
    else
        json_null(json, "cell");
    if (hit->gid)
        json_integer(json, "gid", hit->gid & ~GID_FLAGS);
    else
        json_null(json, "gid");
    json_integer(json, "flags", hit->gid & GID_FLAGS);
    json_string(json, "object", hit->object ? hit->object->name : NULL);
    if (hit->object)
        json_integer(json, "id", hit->object->id);
    else
        json_null(json, "id");
    json_string(json, "sprite", hit->sprite);
    json_string(json, "map", hit->map ? hit->map->path : NULL);
    json_end_object(json);
}

void pick_print_json(struct pick pick, struct byte_sink *out)
{
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    if (pick.source)
        write_hit(json, pick.source, pick.cell);
    else
        json_null(json, "hit");
    json_end_object(json);
    json_writer_free(json);
}
