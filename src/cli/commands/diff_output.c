#include "cli/commands/diff_output.h"

#include "cli/messages.h"

#include <inttypes.h>

enum { CELLS_SHOWN = 8 };

static const char *const change_names[] = {
    [CHANGE_ADDED] = "added", [CHANGE_REMOVED] = "removed", [CHANGE_EDITED] = "changed"};

struct cell_tally {
    int64_t count;
    struct position first[CELLS_SHOWN];
    struct rect box;
};

static void tally_cell(void *context, struct position cell)
{
    struct cell_tally *tally = context;
    if (tally->count < CELLS_SHOWN)
        tally->first[tally->count] = cell;
    tally->count++;
    tally->box = rect_union(tally->box, rect_at(cell.x, cell.y, 1, 1));
}

static void print_place(struct byte_sink *out, struct place place)
{
    if (place.map) {
        print_escaped(out, place.map);
        sink_text(out, ": ");
    }
    print_name(out, "layer ", place.layer);
    sink_text(out, ": ");
}

static void print_cells(struct byte_sink *out, const struct tile_layer_pair *layer)
{
    struct cell_tally tally = {0};
    visit_changed_cells(&layer->versions, tally_cell, &tally);
    if (!tally.count)
        return;
    print_place(out, layer->place);
    sink_format(out, "%" PRId64 " cell%s changed:", tally.count, tally.count == 1 ? "" : "s");
    for (int64_t i = 0; i < min64(tally.count, CELLS_SHOWN); i++)
        sink_format(out, " %" PRId64 ",%" PRId64, tally.first[i].x, tally.first[i].y);
    if (tally.count > CELLS_SHOWN)
        sink_format(out, " and more, within %" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64,
                    tally.box.left, tally.box.top, rect_width(tally.box), rect_height(tally.box));
    sink_text(out, "\n");
}

static void print_changes(struct byte_sink *out, const change_list *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        print_place(out, change->place);
        if (change->object) {
            sink_text(out, "object");
            if (change->object->id)
                sink_format(out, " %" PRId64, change->object->id);
            if (change->object->name[0])
                print_name(out, " ", change->object->name);
            sink_text(out, " ");
        }
        sink_text(out, change_names[change->kind]);
        for (size_t j = 0; j < change->fields.count; j++)
            sink_format(out, "%s %s", j ? "," : ":", change->fields.items[j]);
        sink_text(out, "\n");
    }
}

void diff_print_text(const struct pixel_changes *pixels, const struct map_changes *maps,
                     struct byte_sink *out)
{
    struct arena scratch = {0};
    if (pixels->count || pixels->differ)
        sink_format(out, "%s%s\n", pixel_changes_describe(&scratch, pixels),
                    pixels->differ ? "" : ", which --max-diff-pixels allows");
    arena_free(&scratch);
    print_changes(out, &maps->layers);
    for (size_t i = 0; i < maps->tile_layers.count; i++)
        print_cells(out, &maps->tile_layers.items[i]);
    print_changes(out, &maps->objects);
}

static void begin_entry(struct json_writer *json, struct place place)
{
    json_begin_object(json, NULL);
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
    begin_entry(output->json, output->place);
    json_integer(output->json, "x", cell.x);
    json_integer(output->json, "y", cell.y);
    json_end_object(output->json);
}

static void write_changes(struct json_writer *json, const char *key, const change_list *changes)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        begin_entry(json, change->place);
        if (change->object) {
            json_integer(json, "id", change->object->id);
            json_string(json, "name", change->object->name);
        }
        json_string(json, "change", change_names[change->kind]);
        json_strings(json, "fields", change->fields.items, change->fields.count);
        json_end_object(json);
    }
    json_end_array(json);
}

void diff_write_json_members(const struct pixel_changes *pixels, const struct map_changes *maps,
                             struct json_writer *json)
{
    pixel_changes_write_json(pixels, json);
    json_begin_array(json, "cells");
    for (size_t i = 0; i < maps->tile_layers.count; i++) {
        const struct tile_layer_pair *layer = &maps->tile_layers.items[i];
        visit_changed_cells(&layer->versions, write_cell,
                            &(struct cell_output){json, layer->place});
    }
    json_end_array(json);
    write_changes(json, "objects", &maps->objects);
    write_changes(json, "layers", &maps->layers);
}

void diff_print_json(const struct pixel_changes *pixels, const struct map_changes *maps,
                     struct byte_sink *out)
{
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_bool(json, "equal", !pixels->differ);
    diff_write_json_members(pixels, maps, json);
    json_end_object(json);
    json_writer_free(json);
}
