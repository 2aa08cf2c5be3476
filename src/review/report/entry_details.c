#include "review/report/entry_parts.h"

#include "base/color.h"
#include "review/maps/change_output.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 500, MAX_TILES = 32, TILES_IN_ROW = 8, TILE_GAP = 2 };

static void write_box(struct json_writer *json, const char *key, struct rect box)
{
    if (!rect_is_empty(box))
        json_box(json, key, box);
}

static void write_clusters(struct json_writer *json, const struct places *places,
                           cluster_list clusters)
{
    json_begin_array(json, "clusters");
    for (size_t i = 0; i < clusters.count; i++) {
        struct found_cells found = places_find_cells_under(places, clusters.items[i]);
        json_begin_object(json, NULL);
        write_box(json, "box", clusters.items[i]);
        write_box(json, "cells", found.cells);
        if (found.map)
            json_string(json, "map", found.map);
        json_end_object(json);
    }
    json_end_array(json);
}

/* An object's class and position tell it from others that have no name. */
static void write_subject(struct json_writer *json, const struct places *places,
                          struct subject subject)
{
    const struct object *object = subject.object;
    write_box(json, "box", places_find_object(places, subject));
    if (!object || object->name[0])
        return;
    json_string(json, "class", object->class_name);
    json_real(json, "x", object->x);
    json_real(json, "y", object->y);
}

/* One version of the art that has changed, as a grid of tiles. */
struct art {
    const struct bitmap *bitmap;
    struct rect parts[MAX_TILES]; /* Each lies within the bitmap, or is empty. */
    struct position step;
};

static void fill_from_art(void *context, int worker, struct rect area, unsigned char *out,
                          size_t stride)
{
    (void)worker;
    const struct art *art = context;
    const struct bitmap *bitmap = art->bitmap;
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        for (int64_t x = area.left; x < area.right; x++) {
            struct rect part = art->parts[y / art->step.y * TILES_IN_ROW + x / art->step.x];
            struct position at = {part.left + x % art->step.x, part.top + y % art->step.y};
            uint32_t color = 0;
            if (at.x < part.right && at.y < part.bottom) {
                uint32_t pixel = bitmap->pixels[at.y * bitmap->width + at.x];
                color = bitmap->palette ? bitmap->palette->colors[stand_in_index(pixel)]
                                        : unpremultiply(pixel);
            }
            memcpy(out + (size_t)(x - area.left) * sizeof color, &color, sizeof color);
        }
    }
}

/* Leaves `name` empty if that version lacks the art. */
static bool add_art(struct report_folder *folder, const struct attribute_change *change,
                    const struct places *places, enum version version, struct part_name *name,
                    struct error *err)
{
    const struct tileset *tileset = change->tilesets[version];
    const struct image_reference *image = tileset ? tileset->atlas : change->images[version];
    const struct tile *tile = image ? NULL : tileset_find_tile(tileset, change->tiles.items[0]);
    struct art art = {.bitmap = image_store_get(places->sides[version].request->session->images,
                                                tile ? tile->image : image, IGNORE_ERROR)};
    if (!art.bitmap)
        return true;
    struct rect whole = rect_at(0, 0, art.bitmap->width, art.bitmap->height);
    art.parts[0] =
        tile && !rect_is_empty(tile->part) ? rect_intersection(tile->part, whole) : whole;
    int64_t count = clamp64((int64_t)change->tiles.count, 1, MAX_TILES);
    for (int64_t i = 0; tileset && tileset->atlas && i < count; i++)
        art.parts[i] = tileset_atlas_part(tileset, rect_size(whole), change->tiles.items[i]);
    if (rect_is_empty(art.parts[0]))
        return true;
    art.step = (struct position){rect_width(art.parts[0]) + TILE_GAP,
                                 rect_height(art.parts[0]) + TILE_GAP};
    struct pixel_source source = {min64(count, TILES_IN_ROW) * art.step.x - TILE_GAP,
                                  ceil_divide(count, TILES_IN_ROW) * art.step.y - TILE_GAP,
                                  PIXELS_RGBA, .context = &art, .fill = fill_from_art};
    struct encode_options encoding = {.format = FORMAT_PNG, .threads = 1};
    return report_folder_add_image(folder, &source, &encoding, name, err);
}

static bool write_attributes(struct report_folder *folder, struct json_writer *json,
                             const attribute_change_list *changes, const struct places *places,
                             struct error *err)
{
    bool is_stored = true;
    json_begin_array(json, "attributes");
    for (size_t i = 0; i < changes->count && i < MAX_ROWS; i++) {
        struct attribute_change change = changes->items[i];
        struct part_name art[VERSION_COUNT] = {0};
        json_begin_object(json, NULL);
        if (change.is_art) {
            is_stored = is_stored && add_art(folder, &change, places, BEFORE, &art[BEFORE], err) &&
                        add_art(folder, &change, places, AFTER, &art[AFTER], err);
            json_strings(json, "art", (const char *[]){art[BEFORE].text, art[AFTER].text},
                         VERSION_COUNT);
            json_bool(json, "has_more_art", change.tiles.count > MAX_TILES);
        }
        /* The page does not list the tiles whose art changed, and they may be thousands. */
        change.tiles.count = 0;
        attribute_change_write_json(&change, json);
        write_subject(json, places, change.subject);
        json_end_object(json);
    }
    json_end_array(json);
    return is_stored;
}

static void write_changes(struct json_writer *json, const char *key, const change_list *changes,
                          const struct places *places)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < changes->count && i < MAX_ROWS; i++) {
        json_begin_object(json, NULL);
        change_write_json(&changes->items[i], json);
        write_subject(json, places, changes->items[i].subject);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_cell(struct json_writer *json, const struct layer_versions *versions,
                       struct position cell, const struct places *places)
{
    struct arena scratch = {0};
    enum version latest = versions->layers[AFTER] ? AFTER : BEFORE;
    json_begin_object(json, NULL);
    json_integer(json, "x", cell.x);
    json_integer(json, "y", cell.y);
    json_string(json, "before", cell_text(&scratch, versions, BEFORE, cell));
    json_string(json, "after", cell_text(&scratch, versions, AFTER, cell));
    write_box(json, "box",
              places_find_cell(places, versions->maps[latest], versions->layers[latest], cell));
    json_end_object(json);
    arena_free(&scratch);
}

/* Returns how many cells are in layers that are left out. */
static size_t write_tile_layers(struct json_writer *json, const struct map_changes *changes,
                                const struct places *places)
{
    size_t layers_written = 0, omitted = 0;
    json_begin_array(json, "tile_layers");
    for (size_t i = 0; i < changes->tile_layers.count; i++) {
        const struct tile_layer_pair *layer = &changes->tile_layers.items[i];
        struct cell_tally cells = tally_changed_cells(&layer->versions);
        if (!cells.count || layers_written == MAX_ROWS) {
            omitted += (size_t)cells.count;
            continue;
        }
        json_begin_object(json, NULL);
        place_write_json(layer->place, json);
        json_integer(json, "count", cells.count);
        json_begin_array(json, "cells");
        for (int64_t j = 0; j < min64(cells.count, FIRST_CELLS); j++)
            write_cell(json, &layer->versions, cells.first[j], places);
        json_end_array(json);
        json_end_object(json);
        layers_written++;
    }
    json_end_array(json);
    return omitted;
}

/* A row has a box if its place in the picture is known. */
static bool write_tables(struct report_folder *folder, struct json_writer *json,
                         const struct map_changes *changes, const struct places *places,
                         struct error *err)
{
    size_t omitted = write_tile_layers(json, changes, places);
    size_t counts[] = {changes->layers.count, changes->objects.count, changes->attributes.count};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        omitted += counts[i] > MAX_ROWS ? counts[i] - MAX_ROWS : 0;
    json_integer(json, "omitted", (int64_t)omitted);
    write_changes(json, "layers", &changes->layers, places);
    write_changes(json, "objects", &changes->objects, places);
    return write_attributes(folder, json, &changes->attributes, places, err);
}

bool entry_details_add(struct report_folder *folder, const struct map_changes *changes,
                       cluster_list clusters, const struct places *places, struct part_name *name,
                       struct error *err)
{
    if (!changes && !clusters.count)
        return true;
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    write_clusters(json, places, clusters);
    bool is_whole = !changes || write_tables(folder, json, changes, places, err);
    json_writer_finish(json);
    bool is_added = is_whole && report_folder_add_json(folder, text.held, name, err);
    free(text.held.items);
    return is_added;
}
