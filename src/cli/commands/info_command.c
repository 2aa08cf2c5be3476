/* tmrender info: what a map holds, for people and as JSON. */
#include "animation/timeline.h"
#include "base/dictionary.h"
#include "base/names.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/json_writer.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "map/details.h"
#include "raster/pick.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The JSON writer nests only so far. What is deeper is written as text. */
enum { MAX_JSON_DEPTH = 32, BATCH_LENGTH = 4096 };

/* These are Tiled's names in JSON, in the order of enum layer_kind. */
static const char *const layer_types[] = {"tilelayer", "objectgroup", "imagelayer", "group"};

struct info {
    const struct world *world;
    const struct scene_options *options;
    struct position size;
    struct point origin;      /* It is the output pixel at which the world's 0,0 lies. */
    int64_t animation_length; /* It is in ms. */
    string_list files, missing_files;
};

struct cell_summary {
    int64_t tile_count;
    /* It changes with the cells, and not with their encoding or the numbering of the tilesets. */
    uint32_t checksum;
};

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

static struct cell_summary summarize_cells(const struct cells *cells,
                                           const struct tileset_list *tilesets)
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

static const char *object_type(const struct object *object)
{
    return object->gid ? "tile" : shape_names[object->shape];
}

/* The text has one fact a line, so that two versions of a map read well in a diff. Each line is
 * gathered in `line`, and this prints it escaped. */
static void end_line(struct byte_sink *line, int indent)
{
    sink_append(line, "", 1);
    sink_format(&standard_output, "%*s", indent, "");
    print_escaped(&standard_output, (const char *)line->held.items);
    sink_text(&standard_output, "\n");
    line->held.count = 0;
}

#define PRINT_LINE(line, indent, ...) (sink_format((line), __VA_ARGS__), end_line((line), (indent)))

static void print_properties(struct byte_sink *line, struct arena *scratch,
                             property_list properties, bool are_items, int indent)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        const char *title =
            are_items ? "item" : arena_format(scratch, "property '%s'", property->name);
        sink_format(line, "%s (%s)", title, property_type_text(scratch, property));
        if (!property_has_members(property))
            sink_format(line, ": %s", value_text(scratch, property->value));
        end_line(line, indent);
        print_properties(line, scratch, property->members, property_has_type(property, "list"),
                         indent + 2);
    }
}

/* Prints a line for each value, but for the attributes in `shown`, which the caller has printed.
 * `details` may be NULL. */
static void print_details(struct byte_sink *line, const struct details *details,
                          const char *const *shown, int indent)
{
    struct arena scratch = {0};
    attribute_list attributes = details_attributes(&scratch, details);
    for (size_t i = 0; i < attributes.count; i++)
        if (name_find(shown, attributes.items[i].name) < 0)
            PRINT_LINE(line, indent, "%s: %s", attributes.items[i].name,
                       value_text(&scratch, attributes.items[i].value));
    print_properties(line, &scratch, details_properties(&scratch, details), false, indent);
    for (size_t i = 0; details && i < details->parts.count; i++) {
        const struct details *part = &details->parts.items[i];
        PRINT_LINE(line, indent, "%s", part_title(&scratch, part));
        print_details(line, part, NAMES(part_key(part)), indent + 2);
    }
    arena_free(&scratch);
}

static void print_object(struct byte_sink *line, const struct object *object, int indent)
{
    sink_format(line, "%s %" PRId64, object_type(object), object->id);
    if (object->name[0])
        sink_format(line, " '%s'", object->name);
    sink_format(line, " at %.12g,%.12g", object->x, object->y);
    if (object->width != 0 || object->height != 0)
        sink_format(line, ", %.12g x %.12g", object->width, object->height);
    if (object->rotation != 0)
        sink_format(line, ", turned %.12g", object->rotation);
    if (object->gid)
        sink_format(line, ", gid %" PRIu32, object->gid);
    if (object->shape == SHAPE_TEXT)
        sink_format(line, ", '%s'", object->text->content);
    PRINT_LINE(line, indent, "%s", object->visible ? "" : ", hidden");
    print_details(line, object->details,
                  NAMES("id", "name", "x", "y", "width", "height", "rotation", "gid", "shape",
                        "text", "visible"),
                  indent + 4);
}

static void print_layer(struct byte_sink *line, const struct map *map, const struct layer *layer)
{
    int indent = 2;
    for (const struct layer *group = layer->group; group; group = group->group)
        indent += 2;
    sink_format(line, "%s '%s'", layer_types[layer->kind], layer->name);
    if (layer->cells) {
        struct cell_summary cells = summarize_cells(layer->cells, &map->tilesets);
        sink_format(line, ", %" PRId64 " tile%s, checksum %08" PRIx32, cells.tile_count,
                    cells.tile_count == 1 ? "" : "s", cells.checksum);
    }
    if (layer->image)
        sink_format(line, ", '%s'", layer->image->path);
    if (layer->opacity < 1)
        sink_format(line, ", opacity %.12g", layer->opacity);
    if (layer->offset.x != 0 || layer->offset.y != 0)
        sink_format(line, ", offset %.12g,%.12g", layer->offset.x, layer->offset.y);
    PRINT_LINE(line, indent, "%s", layer->visible ? "" : ", hidden");
    /* In a group, the line above has the combined values, which may hide the layer's own. */
    const char *const *shown =
        layer->group ? NAMES("name", "image.source")
                     : NAMES("name", "image.source", "opacity", "offsetx", "offsety", "visible");
    print_details(line, layer->details, shown, indent + 4);
    for (size_t i = 0; i < layer->object_count; i++)
        print_object(line, &layer->objects[i], indent + 2);
}

/* The details of a tileset that several maps share are printed with the first. */
static void print_tileset(struct byte_sink *line, struct tileset_entry entry,
                          struct dictionary *printed)
{
    const struct tileset *tileset = entry.tileset;
    sink_format(line, "from gid %" PRIu32 ": ", entry.first_gid);
    if (!tileset->failure)
        sink_format(line, "'%s', %" PRId64 " x %" PRId64 ", ", tileset->name, tileset->tile_width,
                    tileset->tile_height);
    if (tileset->atlas && !tileset->failure)
        PRINT_LINE(line, 2, "'%s'", tileset->atlas->path);
    else
        PRINT_LINE(line, 2, "%s", tileset->failure ? tileset->failure : "a collection of images");
    if (!dictionary_add(printed, ADDRESS_KEY(tileset)))
        return;
    print_details(line, tileset->details, NAMES("name", "tilewidth", "tileheight", "image.source"),
                  4);
    for (size_t i = 0; i < tileset->tile_details_count; i++) {
        PRINT_LINE(line, 4, "tile %" PRId64, tileset->tile_details[i].id);
        print_details(line, &tileset->tile_details[i], NAMES("id"), 6);
    }
}

static void print_map(struct byte_sink *line, const struct info *info, struct placed_map placed,
                      struct dictionary *printed_tilesets)
{
    const struct map *map = placed.map;
    struct grid grid = scene_grid(info->options, map);
    sink_text(&standard_output, "\n");
    sink_format(line, "Map '%s'", map->path);
    if (map->path != info->world->path)
        sink_format(line, " at %" PRId64 ",%" PRId64, placed.position.x, placed.position.y);
    end_line(line, 0);
    sink_format(line, "Grid: %s, ", orientation_names[grid.orientation]);
    if (map->infinite)
        sink_text(line, "infinite, with");
    else
        sink_format(line, "%" PRId64 " x %" PRId64, grid.columns, grid.rows);
    PRINT_LINE(line, 0, " cells of %" PRId64 " x %" PRId64, grid.tile_width, grid.tile_height);
    const char *const *shown =
        map->infinite ? NAMES("orientation", "tilewidth", "tileheight", "infinite")
                      : NAMES("orientation", "tilewidth", "tileheight", "width", "height");
    print_details(line, map->details, shown, 2);
    PRINT_LINE(line, 0, "Layers, lowest first:");
    for (const struct layer *layer = map->layers; layer; layer = layer->next)
        print_layer(line, map, layer);
    sink_text(&standard_output, map->tilesets.count ? "Tilesets:\n" : "");
    for (size_t i = 0; i < map->tilesets.count; i++)
        print_tileset(line, map->tilesets.entries[i], printed_tilesets);
}

static void print_files(struct byte_sink *line, const char *heading, string_list files)
{
    if (files.count)
        sink_format(&standard_output, "\n%s:\n", heading);
    for (size_t i = 0; i < files.count; i++)
        PRINT_LINE(line, 2, "%s", files.items[i]);
}

static void print_info(struct arena *scratch, const struct info *info)
{
    struct byte_sink line = {0};
    PRINT_LINE(&line, 0,
               "Picture: %" PRId64 " x %" PRId64 " pixels, with the origin at %.12g,%.12g",
               info->size.x, info->size.y, info->origin.x, info->origin.y);
    if (info->animation_length)
        PRINT_LINE(&line, 0, "Animation: %" PRId64 " ms", info->animation_length);
    sink_text(&standard_output, info->world->details ? "\nWorld\n" : "");
    print_details(&line, info->world->details, NAMES(NULL), 2);
    struct dictionary *printed_tilesets = dictionary_new(scratch);
    for (size_t i = 0; i < info->world->map_count; i++)
        print_map(&line, info, info->world->maps[i], printed_tilesets);
    print_files(&line, "Files", info->files);
    print_files(&line, "Missing files", info->missing_files);
    free(line.held.items);
}

static void print_pick(struct arena *scratch, struct pick pick)
{
    const struct stamp_source *hit = pick.source;
    struct byte_sink *out = &standard_output;
    if (!hit) {
        sink_text(out, "nothing\n");
        return;
    }
    if (hit->layer)
        print_name(out, "layer ", layer_path(scratch, hit->layer));
    else
        print_name(out, "sprite ", hit->sprite);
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

/* A value that is not of its type is written as the text that it is. */
static void write_property(struct json_writer *json, struct arena *scratch, const char *key,
                           const struct property *property, int depth)
{
    const property_list *members = &property->members;
    const char *text = property->value;
    char *end;
    double number = strtod(text, &end);
    if (property_is_number(property) && *text && !*end && isfinite(number)) {
        json_real(json, key, number);
    } else if (property_has_type(property, "bool") &&
               name_find(NAMES("true", "false"), text) >= 0) {
        json_bool(json, key, *text == 't');
    } else if (!property_has_members(property) || depth == MAX_JSON_DEPTH) {
        json_string(json, key, property_text(scratch, property));
    } else if (property_has_type(property, "list")) {
        json_begin_array(json, key);
        for (size_t i = 0; i < members->count; i++)
            write_property(json, scratch, NULL, &members->items[i], depth + 1);
        json_end_array(json);
    } else {
        json_begin_object(json, key);
        for (size_t i = 0; i < members->count; i++)
            write_property(json, scratch, members->items[i].name, &members->items[i], depth + 1);
        json_end_object(json);
    }
}

/* Adds "attributes", any "parts", and "properties" to the open object. `details` may be NULL, and
 * `object` is NULL unless they are an object's. */
static void write_details(struct json_writer *json, const struct details *details,
                          const struct object *object, int depth)
{
    struct arena scratch = {0};
    attribute_list attributes = details_attributes(&scratch, details);
    json_begin_object(json, "attributes");
    for (size_t i = 0; i < attributes.count; i++)
        json_string(json, attributes.items[i].name, attributes.items[i].value);
    json_end_object(json);
    if (details && details->parts.count) {
        json_begin_array(json, "parts");
        for (size_t i = 0; i < details->parts.count; i++) {
            const struct details *part = &details->parts.items[i];
            json_begin_object(json, NULL);
            json_string(json, "kind", part->kind);
            if (depth < MAX_JSON_DEPTH)
                write_details(json, part, NULL, depth + 1);
            else
                json_string(json, "text", details_text(&scratch, part));
            json_end_object(json);
        }
        json_end_array(json);
    }
    struct property all = {.type = "class", .value = ""};
    all.members =
        object ? object_properties(&scratch, object) : details_properties(&scratch, details);
    write_property(json, &scratch, "properties", &all, 0);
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
    write_details(json, placed.map->details, NULL, 0);
    json_end_object(json);
}

static void write_object(struct json_writer *json, const struct object *object)
{
    json_begin_object(json, NULL);
    json_integer(json, "id", object->id);
    json_string(json, "name", object->name);
    json_string(json, "type", object_type(object));
    json_string(json, "class", object->class_name);
    json_bool(json, "visible", object->visible);
    json_real(json, "x", object->x);
    json_real(json, "y", object->y);
    json_real(json, "width", object->width);
    json_real(json, "height", object->height);
    write_details(json, object->details, object, 0);
    json_end_object(json);
}

static void write_layer(struct json_writer *json, const struct map *map, const struct layer *layer)
{
    struct arena scratch = {0};
    json_begin_object(json, NULL);
    json_string(json, "name", layer->name);
    json_string(json, "path", layer_path(&scratch, layer));
    json_string(json, "type", layer_types[layer->kind]);
    json_bool(json, "visible", layer->visible);
    json_real(json, "opacity", layer->opacity);
    json_string(json, "map", map->path);
    write_details(json, layer->details, NULL, 0);
    if (layer->cells)
        json_integer(json, "tiles", summarize_cells(layer->cells, &map->tilesets).tile_count);
    if (layer->kind == OBJECT_LAYER) {
        json_begin_array(json, "objects");
        for (size_t i = 0; i < layer->object_count; i++)
            write_object(json, &layer->objects[i]);
        json_end_array(json);
    }
    json_end_object(json);
    arena_free(&scratch);
}

static void write_tileset(struct json_writer *json, const struct map *map,
                          struct tileset_entry entry)
{
    const struct tileset *tileset = entry.tileset;
    json_begin_object(json, NULL);
    json_string(json, "name", tileset->name);
    json_integer(json, "firstgid", entry.first_gid);
    json_integer(json, "tilewidth", tileset->tile_width);
    json_integer(json, "tileheight", tileset->tile_height);
    json_string(json, "file", tileset->path);
    json_string(json, "image", tileset->atlas ? tileset->atlas->path : NULL);
    json_string(json, "error", tileset->failure);
    json_string(json, "map", map->path);
    write_details(json, tileset->details, NULL, 0);
    json_begin_array(json, "tiles");
    for (size_t i = 0; i < tileset->tile_details_count; i++) {
        json_begin_object(json, NULL);
        json_integer(json, "id", tileset->tile_details[i].id);
        write_details(json, &tileset->tile_details[i], NULL, 0);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

/* Lists are flat: a layer names its groups in its path, and each thing names its map. */
static void write_info(const struct info *info)
{
    const struct world *world = info->world;
    const struct placed_map *first = world->maps, *end = first + world->map_count;
    struct json_writer *json = json_writer_new(&standard_output, true);
    json_integer(json, "width", info->size.x);
    json_integer(json, "height", info->size.y);
    json_begin_array(json, "origin");
    json_real(json, NULL, info->origin.x);
    json_real(json, NULL, info->origin.y);
    json_end_array(json);
    write_grid(json, info, first->map);
    json_integer(json, "animation", info->animation_length);
    write_details(json, world->details ? world->details : first->map->details, NULL, 0);
    json_begin_array(json, "maps");
    for (const struct placed_map *placed = first; placed < end; placed++)
        write_placement(json, info, *placed);
    json_end_array(json);
    json_begin_array(json, "layers");
    for (const struct placed_map *placed = first; placed < end; placed++)
        for (const struct layer *layer = placed->map->layers; layer; layer = layer->next)
            write_layer(json, placed->map, layer);
    json_end_array(json);
    json_begin_array(json, "tilesets");
    for (const struct placed_map *placed = first; placed < end; placed++)
        for (size_t i = 0; i < placed->map->tilesets.count; i++)
            write_tileset(json, placed->map, placed->map->tilesets.entries[i]);
    json_end_array(json);
    json_strings(json, "files", info->files.items, info->files.count);
    json_strings(json, "missing", info->missing_files.items, info->missing_files.count);
    json_writer_finish(json);
}

static void write_hit(struct json_writer *json, struct arena *scratch,
                      const struct stamp_source *hit, struct position cell)
{
    json_begin_object(json, "hit");
    json_string(json, "layer", hit->layer ? hit->layer->name : NULL);
    json_string(json, "path", hit->layer ? layer_path(scratch, hit->layer) : NULL);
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

static void write_pick(struct arena *scratch, struct pick pick)
{
    struct json_writer *json = json_writer_new(&standard_output, false);
    if (pick.source)
        write_hit(json, scratch, pick.source, pick.cell);
    else
        json_null(json, "hit");
    json_writer_finish(json);
}

static void list_files(struct arena *arena, const struct session *session, struct info *info)
{
    const struct loader *loader = session->loader;
    string_list paths = loader_known_files(loader);
    for (size_t i = 0; i < paths.count; i++) {
        const char *found = file_locate_readable(arena, session->files, paths.items[i]);
        if (!found) {
            if (!output_file_is_stream(paths.items[i]))
                ARENA_APPEND(arena, info->missing_files, paths.items[i]);
        } else if (found == paths.items[i] || !loader_knows(loader, found)) {
            ARENA_APPEND(arena, info->files, found);
        }
    }
}

/* It comes from the tiles that the drawn layers use, whether or not the frame shows them. */
static int64_t animation_length(struct arena *arena, animated_tile_list animations, int64_t start)
{
    struct animated_tiles animated_tiles = {0};
    for (size_t i = 0; i < animations.count; i++) {
        struct animated_tile used = animations.items[i];
        ARENA_APPEND(arena, animated_tiles.tiles,
                     (struct tracked_tile){used.tileset, used.tile, 0});
    }
    return timeline_loop_length(&animated_tiles, start);
}

static bool describe(struct arena *scratch, const struct options *options, struct session *session,
                     struct error *err)
{
    animated_tile_list animations;
    const struct view *view =
        view_measure(scratch, session->world, &session->options, session->images,
                     (struct view_extras){.animations = &animations}, err);
    if (!view)
        return false;
    struct info info = {
        .world = session->world,
        .options = &session->options,
        .size = view->size,
        /* Adding 0 turns -0 into 0. */
        .origin = {view->world_to_output.dx + 0.0, view->world_to_output.dy + 0.0},
        .animation_length = animation_length(scratch, animations, session->options.time),
    };
    list_files(scratch, session, &info);
    if (options->json)
        write_info(&info);
    else
        print_info(scratch, &info);
    return true;
}

static bool pick(struct arena *scratch, const struct options *options, struct session *session,
                 struct error *err)
{
    struct scene *scene = session_scene(session, err);
    if (!scene)
        return false;
    struct position pixel = options->picked_pixel, size = scene->view.size;
    bool is_inside = rect_contains(rect_at(0, 0, size.x, size.y), rect_at(pixel.x, pixel.y, 1, 1));
    if (is_inside && options->json)
        write_pick(scratch, scene_pick(scene, pixel));
    else if (is_inside)
        print_pick(scratch, scene_pick(scene, pixel));
    scene_free(scene);
    return is_inside || FAIL(err,
                             "%s: --at %" PRId64 ",%" PRId64
                             " is outside the picture, which is %" PRId64 " x %" PRId64,
                             session->world->path, pixel.x, pixel.y, size.x, size.y);
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (options->operands.count != 1) {
        error_set(err, "info takes one map; try 'tmrender info map.tmx'");
        return OUTCOME_ERROR;
    }
    struct arena scratch = {0};
    struct options detailed = *options;
    detailed.load.keeps_details = !options->picks;
    struct session *session = options_new_session(&detailed, NULL);
    bool done = session_load(session, options->operands.items[0], err);
    if (done) {
        options_audit_selectors(options, &session->world, 1);
        done = options->picks ? pick(&scratch, options, session, err)
                              : describe(&scratch, options, session, err);
    }
    arena_free(&scratch);
    session_free(session);
    return done ? OUTCOME_SUCCESS : OUTCOME_ERROR;
}

static OPTION_SETTER(set_picked_pixel)
{
    options->picks = true;
    return parse_position(value, &options->picked_pixel, err);
}

static const struct option_group info_options = {
    "Information",
    (const struct option_spec[]){
        {"json", 0, FLAG(json, "print JSON")},
        {"at", 0, OPTION("X,Y", set_picked_pixel, "name the topmost thing at that output pixel")},
        {0},
    },
};

const struct command info_command = {
    .name = "info",
    .summary = "Describe a map and its picture, without drawing.",
    .examples = "  tmrender info map.tmx\n"
                "  tmrender info map.tmx --scale 2 --json\n"
                "  tmrender info map.tmx --at 120,64\n",
    .usage = "  tmrender info [OPTIONS] INPUT\n",
    .groups = {&info_options, PICTURE_GROUPS, &general_options},
    .first_screen = {"json", "at", "scale", "size"},
    .run = run,
};
