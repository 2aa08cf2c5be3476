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
    struct affine to_output = member_to_output(member, &page->slices->items[0].scene->view);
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

/* A run goes down a column. It is the zoom, x, the first y, and the pieces' hashes, joined. */
static void write_run(struct json_writer *json, const struct listed_piece *pieces, size_t count)
{
    char *hashes = allocate(count * HASH_DIGITS + 1, 1);
    for (size_t i = 0; i < count; i++)
        snprintf(hashes + i * HASH_DIGITS, HASH_DIGITS + 1, "%08" PRIx32, pieces[i].hash);
    struct piece first = piece_of_key(pieces[0].key);
    json_begin_array(json, NULL);
    json_integer(json, NULL, first.zoom);
    json_integer(json, NULL, first.x);
    json_integer(json, NULL, first.y);
    json_string(json, NULL, hashes);
    json_end_array(json);
    free(hashes);
}

static void write_slice(struct json_writer *json, const struct slice *slice)
{
    json_begin_object(json, NULL);
    json_string(json, "folder", slice->folder);
    json_string(json, "extension", piece_extension(slice->format));
    if (slice->name) {
        json_string(json, "name", slice->name);
        json_bool(json, "visible", slice->starts_shown);
    }
    const struct listed_piece *pieces = slice->pieces.items;
    json_begin_array(json, "pieces");
    for (size_t first = 0, end = 0; first < slice->pieces.count; first = end) {
        while (end < slice->pieces.count && pieces[end].key - pieces[first].key == end - first)
            end++;
        write_run(json, pieces + first, end - first);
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

static void write_links(struct json_writer *json, const struct place_index *place_index,
                        const struct site_facts *site)
{
    if (site) {
        json_begin_object(json, "site");
        json_string(json, "title", site->title);
        json_string(json, "folder", place_index->folder);
        json_end_object(json);
    }
    json_begin_array(json, "markers");
    for (size_t i = 0; i < place_index->markers.count; i++)
        write_marker(json, &place_index->markers.items[i], place_index);
    json_end_array(json);
}

struct digest map_page_hash_links(const struct place_index *place_index,
                                  const struct site_facts *site)
{
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    json_begin_object(json, NULL);
    json_string(json, "viewer", site ? site->viewer_version : NULL);
    write_links(json, place_index, site);
    json_end_object(json);
    json_writer_free(json);
    struct digest hash = digest_of(text.held.items, text.held.count);
    free(text.held.items);
    return hash;
}

static void write_data(struct json_writer *json, const void *context)
{
    const struct map_page *page = context;
    const struct pyramid_levels *levels = page->levels;
    json_begin_object(json, NULL);
    json_string(json, "title", page->title);
    json_integer(json, "width", levels->size.x);
    json_integer(json, "height", levels->size.y);
    json_integer(json, "pieceSide", levels->piece_side);
    json_integer(json, "topZoom", levels->top_zoom);
    json_integer(json, "firstZoom", levels->first_zoom);
    json_integer(json, "lastZoom", levels->last_zoom);
    json_begin_array(json, "grids");
    for (size_t i = 0; i < page->session->world->map_count; i++)
        write_grid(json, page, i);
    json_end_array(json);
    json_begin_array(json, "layers");
    for (size_t i = 0; i < page->slices->count; i++)
        if (!i || page->slices->items[i].pieces.count)
            write_slice(json, &page->slices->items[i]);
    json_end_array(json);
    write_links(json, page->place_index, page->site);
    json_end_object(json);
}

void map_page_write(struct byte_sink *out, const struct map_page *page)
{
    struct arena scratch = {0};
    struct page_template template = {
        .title = page->title, .write_data = write_data, .context = page};
    if (page->site) {
        template.title = arena_format(&scratch, "%s - %s", page->title, page->site->title);
        template.folder = page->place_index->folder;
        template.version = page->site->viewer_version;
    }
    page_template_write(out, &template);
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
