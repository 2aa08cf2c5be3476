#include "review/maps/change_output.h"

#include "base/names.h"
#include "base/text.h"
#include "map/details.h"

#include <inttypes.h>
#include <string.h>

enum { CELLS_SHOWN = 8 };

static const char *const change_names[] = {
    [CHANGE_ADDED] = "added", [CHANGE_REMOVED] = "removed", [CHANGE_EDITED] = "changed"};

static const char *place_text(struct arena *arena, struct place place)
{
    return arena_format(arena, "%s%slayer '%s'", place.map ? place.map : "", place.map ? ": " : "",
                        place.layer);
}

static void add_cells(struct arena *arena, string_list *lines, const struct tile_layer_pair *layer)
{
    struct cell_tally tally = tally_changed_cells(&layer->versions);
    if (!tally.count)
        return;
    const char *line =
        arena_format(arena, "%s: %" PRId64 " cell%s changed:", place_text(arena, layer->place),
                     tally.count, tally.count == 1 ? "" : "s");
    for (int64_t i = 0; i < min64(tally.count, CELLS_SHOWN); i++)
        line = arena_format(arena, "%s %" PRId64 ",%" PRId64, line, tally.first[i].x,
                            tally.first[i].y);
    if (tally.count > CELLS_SHOWN)
        line = arena_format(
            arena, "%s and more, within %" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64, line,
            tally.box.left, tally.box.top, rect_width(tally.box), rect_height(tally.box));
    ARENA_APPEND(arena, *lines, line);
}

/* Edits are left to the lines of attributes, which have the values. */
static void add_additions_and_removals(struct arena *arena, string_list *lines,
                                       const change_list *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        if (change->kind == CHANGE_EDITED)
            continue;
        const struct object *object = change->subject.object;
        const char *line = arena_format(arena, "%s: %s%s%s", place_text(arena, change->place),
                                        object ? object_title(arena, object) : "",
                                        object ? " " : "", change_names[change->kind]);
        ARENA_APPEND(arena, *lines, line);
    }
}

static const char *attribute_line(struct arena *arena, const struct attribute_change *change)
{
    if (change->is_art)
        return arena_format(arena, "%s: the %s changed", change->owner, change->name);
    const char *name =
        change->is_property ? arena_format(arena, "property '%s'", change->name) : change->name;
    return arena_format(arena, "%s: %s: %s -> %s", change->owner, name,
                        value_text(arena, change->before), value_text(arena, change->after));
}

string_list map_changes_lines(struct arena *arena, const struct map_changes *changes)
{
    string_list lines = {0};
    add_additions_and_removals(arena, &lines, &changes->layers);
    for (size_t i = 0; i < changes->tile_layers.count; i++)
        add_cells(arena, &lines, &changes->tile_layers.items[i]);
    add_additions_and_removals(arena, &lines, &changes->objects);
    for (size_t i = 0; i < changes->attributes.count; i++)
        ARENA_APPEND(arena, lines, attribute_line(arena, &changes->attributes.items[i]));
    return lines;
}

bool change_is_bookkeeping(const struct attribute_change *change)
{
    static const char *const names[] = {
        "id",           "nextobjectid", "nextlayerid",      "version",
        "tiledversion", "firstgid",     "tilecount",        "columns",
        "image.width",  "image.height", "compressionlevel", "encoding",
        "compression",  NULL,
    };
    bool is_of_layer = change->subject.layer && !change->subject.object;
    if (change->is_property)
        return false;
    if (!strcmp(change->name, "order"))
        return !is_of_layer;
    /* A layer's size follows the map's, and a tileset matters only once its tiles are used. */
    if (!strcmp(change->name, "width") || !strcmp(change->name, "height"))
        return is_of_layer;
    return name_find(names, change->name) >= 0 || text_starts_with(change->name, "tileset '");
}

void place_write_json(struct place place, struct json_writer *json)
{
    if (place.map)
        json_string(json, "map", place.map);
    json_string(json, "layer", place.layer);
}

struct cell_output {
    struct json_writer *json;
    struct place place;
};

static void write_cell(void *context, struct position cell)
{
    const struct cell_output *output = context;
    json_begin_object(output->json, NULL);
    place_write_json(output->place, output->json);
    json_integer(output->json, "x", cell.x);
    json_integer(output->json, "y", cell.y);
    json_end_object(output->json);
}

void change_write_json(const struct change *change, struct json_writer *json)
{
    const struct object *object = change->subject.object;
    place_write_json(change->place, json);
    if (object) {
        json_integer(json, "id", object->id);
        json_string(json, "name", object->name);
    }
    json_string(json, "change", change_names[change->kind]);
    json_strings(json, "fields", change->fields.items, change->fields.count);
}

void attribute_change_write_json(const struct attribute_change *change, struct json_writer *json)
{
    json_string(json, "owner", change->owner);
    json_string(json, "name", change->name);
    json_string(json, "before", change->before);
    json_string(json, "after", change->after);
    if (change->is_property)
        json_bool(json, "property", true);
    if (change->tiles.count)
        json_integers(json, "tiles", change->tiles.items, change->tiles.count);
}

static void write_changes(struct json_writer *json, const char *key, const change_list *changes)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < changes->count; i++) {
        json_begin_object(json, NULL);
        change_write_json(&changes->items[i], json);
        json_end_object(json);
    }
    json_end_array(json);
}

void map_changes_write_json(const struct map_changes *changes, struct json_writer *json)
{
    json_begin_array(json, "cells");
    for (size_t i = 0; i < changes->tile_layers.count; i++) {
        const struct tile_layer_pair *layer = &changes->tile_layers.items[i];
        visit_changed_cells(&layer->versions, write_cell,
                            &(struct cell_output){json, layer->place});
    }
    json_end_array(json);
    write_changes(json, "objects", &changes->objects);
    write_changes(json, "layers", &changes->layers);
    json_begin_array(json, "attributes");
    for (size_t i = 0; i < changes->attributes.count; i++) {
        json_begin_object(json, NULL);
        attribute_change_write_json(&changes->attributes.items[i], json);
        json_end_object(json);
    }
    json_end_array(json);
}
