#include "webmap/pages/map_page.h"

#include "webmap/members.h"
#include "webmap/pages/page_template.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_point(struct json_writer *json, const char *key, struct point point)
{
    json_begin_array(json, key);
    json_real(json, NULL, point.x);
    json_real(json, NULL, point.y);
    json_end_array(json);
}

/* Every grid repeats after two cells, so a few cells describe it, and the page needs to know
 * nothing of orientations. */
static void write_grid(struct json_writer *json, const struct map_page *page, size_t index)
{
    static const struct point samples[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}};
    const struct world *world = page->session->world;
    const struct placed_map *member = &world->maps[index];
    struct grid grid = scene_grid(&page->session->options, member->map);
    struct affine to_output = member_to_output(member, page->view);
    struct rect cells = member_cells(member->map);
    struct arena scratch = {0};
    json_begin_object(json, NULL);
    json_string(json, "name", member_name(&scratch, world, index));
    json_integers(json, "cells", (int64_t[]){cells.left, cells.top, cells.right, cells.bottom}, 4);
    json_begin_array(json, "middles");
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        write_point(json, NULL, affine_apply(to_output, grid_cell_middle(&grid, samples[i])));
    json_end_array(json);
    struct point corners[MAX_CELL_CORNERS];
    json_begin_array(json, "outline");
    struct position anchor = grid_anchor(&grid, 0, 0);
    to_output = affine_then(affine_shift((double)anchor.x / 2, (double)anchor.y / 2), to_output);
    for (size_t i = 0, count = grid_cell_corners(&grid, corners); i < count; i++)
        write_point(json, NULL, affine_apply(to_output, corners[i]));
    json_end_array(json);
    json_end_object(json);
    arena_free(&scratch);
}

static void format_hash(char digits[HASH_DIGITS + 1], uint32_t hash)
{
    snprintf(digits, HASH_DIGITS + 1, "%0*" PRIx32, HASH_DIGITS, hash);
}

/* A run goes down a column. It is the zoom, x, the first y, and the tiles' hashes, joined. */
static void write_run(struct json_writer *json, const struct listed_tile *tiles, size_t count)
{
    char *hashes = allocate(count * HASH_DIGITS + 1, 1);
    for (size_t i = 0; i < count; i++)
        format_hash(hashes + i * HASH_DIGITS, tiles[i].hash);
    struct web_tile first = web_tile_of_key(tiles[0].key);
    json_begin_array(json, NULL);
    json_integer(json, NULL, first.zoom);
    json_integer(json, NULL, first.x);
    json_integer(json, NULL, first.y);
    json_string(json, NULL, hashes);
    json_end_array(json);
    free(hashes);
}

static void write_layer(struct json_writer *json, const struct page_layer *layer)
{
    json_begin_object(json, NULL);
    json_string(json, "folder", layer->folder);
    json_string(json, "extension", web_tile_extension(layer->format));
    if (layer->slice->name) {
        json_string(json, "name", layer->slice->name);
        json_bool(json, "visible", layer->slice->starts_shown);
    }
    const struct listed_tile *tiles = layer->tiles.items;
    json_begin_array(json, "tiles");
    for (size_t first = 0, end = 0; first < layer->tiles.count; first = end) {
        while (end < layer->tiles.count && tiles[end].key - tiles[first].key == end - first)
            end++;
        write_run(json, tiles + first, end - first);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_door(struct json_writer *json, const struct door *door,
                       const struct place_index *here)
{
    json_begin_object(json, "door");
    json_string(json, "name", door->name);
    if (door->page != here)
        json_string(json, "folder", door->page->folder);
    if (door->landmark && door->landmark->id)
        json_string(json, "marker", door->landmark->id);
    else if (door->landmark)
        write_point(json, "at", door->landmark->place);
    json_end_object(json);
}

static void write_marker(struct json_writer *json, const struct landmark *marker,
                         const struct place_index *here)
{
    json_begin_object(json, NULL);
    json_string(json, "id", marker->id);
    json_string(json, "name", marker->name);
    json_string(json, "class", marker->class_name);
    json_real(json, "x", marker->place.x);
    json_real(json, "y", marker->place.y);
    if (marker->properties.count) {
        json_begin_array(json, "properties");
        for (size_t i = 0; i < marker->properties.count; i++) {
            struct published_property property = marker->properties.items[i];
            json_strings(json, NULL, (const char *[]){property.name, property.value}, 2);
        }
        json_end_array(json);
    }
    if (marker->door.page)
        write_door(json, &marker->door, here);
    json_end_object(json);
}

static void write_site(struct json_writer *json, const struct map_page *page)
{
    char hash[HASH_DIGITS + 1];
    format_hash(hash, page->thumbnail_hash);
    json_begin_object(json, "site");
    json_string(json, "title", page->site->title);
    json_string(json, "folder", page->place_index->folder);
    json_string(json, "thumbnailHash", hash);
    json_end_object(json);
}

static void write_data(struct json_writer *json, const struct map_page *page)
{
    const struct pyramid_levels *levels = page->levels;
    json_begin_object(json, NULL);
    json_string(json, "title", page->title);
    if (page->site)
        write_site(json, page);
    json_integer(json, "width", levels->size.x);
    json_integer(json, "height", levels->size.y);
    json_integer(json, "tileSize", levels->web_tile_side);
    json_integer(json, "topZoom", levels->top_zoom);
    json_integer(json, "firstZoom", levels->first_zoom);
    json_integer(json, "lastZoom", levels->last_zoom);
    json_begin_array(json, "grids");
    for (size_t i = 0; i < page->session->world->map_count; i++)
        write_grid(json, page, i);
    json_end_array(json);
    json_begin_array(json, "layers");
    for (size_t i = 0; i < page->layer_count; i++)
        if (!i || page->layers[i].tiles.count)
            write_layer(json, &page->layers[i]);
    json_end_array(json);
    json_begin_array(json, "markers");
    for (size_t i = 0; i < page->place_index->markers.count; i++)
        write_marker(json, &page->place_index->markers.items[i], page->place_index);
    json_end_array(json);
    json_end_object(json);
}

void map_page_write(struct byte_sink *out, const struct map_page *page)
{
    struct arena scratch = {0};
    struct page_template template = {.title = page->title};
    if (page->site) {
        template.title = arena_format(&scratch, "%s - %s", page->title, page->site->title);
        template.folder = page->place_index->folder;
        template.version = page->site->viewer_version;
    }
    struct json_writer *json = page_template_begin(out, &template);
    write_data(json, page);
    page_template_end(out, &template, json);
    arena_free(&scratch);
}

static void write_feature(struct json_writer *json, const struct landmark *marker)
{
    json_begin_object(json, NULL);
    json_string(json, "type", "Feature");
    json_string(json, "id", marker->id);
    json_begin_object(json, "geometry");
    json_string(json, "type", "Point");
    write_point(json, "coordinates", marker->place);
    json_end_object(json);
    json_begin_object(json, "properties");
    json_string(json, "name", marker->name);
    json_string(json, "class", marker->class_name);
    for (size_t i = 0; i < marker->properties.count; i++) {
        struct published_property property = marker->properties.items[i];
        if (strcmp(property.name, "name") != 0 && strcmp(property.name, "class") != 0)
            json_string(json, property.name, property.value);
    }
    json_end_object(json);
    json_end_object(json);
}

void markers_write_geojson(struct byte_sink *out, const struct place_index *place_index)
{
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_string(json, "type", "FeatureCollection");
    json_begin_array(json, "features");
    for (size_t i = 0; i < place_index->markers.count; i++)
        write_feature(json, &place_index->markers.items[i]);
    json_end_array(json);
    json_end_object(json);
    json_writer_free(json);
}
