#include "webmap/pages.h"

#include "files/json_writer.h"
#include "files/path.h"
#include "platform/embed.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A hash in a page's data or links has this many hexadecimal digits. */
enum { HASH_DIGITS = 8 };

#define VIEWER_DIR "src/webmap/viewer/"

EMBED(leaflet_css, LEAFLET_DIR "/leaflet.css");
EMBED(leaflet_js, LEAFLET_DIR "/leaflet.min.js");
EMBED(page_html, VIEWER_DIR "page.html");
EMBED(map_html, VIEWER_DIR "map.html");
EMBED(viewer_css, VIEWER_DIR "viewer.css");
EMBED(leaflet_license_js, VIEWER_DIR "leaflet_license.js");
EMBED(common_js, VIEWER_DIR "common.js");
EMBED(search_js, VIEWER_DIR "search.js");
EMBED(index_page_js, VIEWER_DIR "index_page.js");
EMBED(view_js, VIEWER_DIR "view.js");
EMBED(picture_js, VIEWER_DIR "picture.js");
EMBED(cell_readout_js, VIEWER_DIR "cell_readout.js");
EMBED(markers_js, VIEWER_DIR "markers.js");
EMBED(panels_js, VIEWER_DIR "panels.js");
EMBED(map_page_js, VIEWER_DIR "map_page.js");

/* Leaves out any comment that names a source map, which the folder does not have. */
static void write_asset(struct byte_sink *out, const unsigned char *asset)
{
    const char *text = (const char *)asset, *end = strstr(text, "# sourceMappingURL=");
    sink_append(out, text, end ? (size_t)(end - text) - strlen("//") : strlen(text));
}

void viewer_write_script(struct byte_sink *out)
{
    /* They share one scope. Only the last one runs anything. */
    const unsigned char *const parts[] = {
        common_js_start,  search_js_start,  index_page_js_start,
        view_js_start,    picture_js_start, cell_readout_js_start,
        markers_js_start, panels_js_start,  map_page_js_start,
    };
    write_asset(out, leaflet_license_js_start);
    write_asset(out, leaflet_js_start);
    sink_text(out, "\n(() => {\n\"use strict\";\n");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        write_asset(out, parts[i]);
    sink_text(out, "})();\n");
}

void viewer_write_style(struct byte_sink *out)
{
    write_asset(out, leaflet_css_start);
    write_asset(out, viewer_css_start);
}

const char *viewer_version(struct arena *arena)
{
    struct byte_sink both = {0};
    viewer_write_script(&both);
    viewer_write_style(&both);
    struct digest_text version = digest_to_text(digest_of(both.held.items, both.held.count));
    free(both.held.items);
    return arena_substring(arena, version.digits, HASH_DIGITS);
}

/* The URL of a file at the top of the site, from a page in `folder`. */
static void write_shared_url(struct byte_sink *out, const struct site *site, const char *folder,
                             const char *name)
{
    if (folder[0])
        sink_text(out, "../");
    for (const char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/'))
        sink_text(out, "../");
    sink_format(out, "%s?v=%s", name, site->viewer_version);
}

/* Writes a page as far as its data, which is one JSON object, and opens that. `folder` is the
 * page's own, and `site` is NULL for a lone map. */
static struct json_writer *begin_page(struct byte_sink *out, const struct site *site,
                                      const char *folder, const char *title)
{
    bool is_index = site && !folder[0];
    const char *rest = markup_print_up_to(out, (const char *)page_html_start, "{title}");
    markup_print_text(out, title);
    if (site && !is_index) {
        sink_text(out, " - ");
        markup_print_text(out, site->title);
    }
    rest = markup_print_up_to(out, rest, "{styles}");
    sink_text(out, site ? "<link rel=\"stylesheet\" href=\"" : "<style>\n");
    if (site)
        write_shared_url(out, site, folder, STYLE_NAME);
    else
        viewer_write_style(out);
    sink_text(out, site ? "\">" : "</style>");
    rest = markup_print_up_to(out, rest, "{kind}");
    sink_text(out, is_index ? "index-page" : "map-page");
    rest = markup_print_up_to(out, rest, "{content}");
    sink_text(out, is_index ? "<main id=\"groups\"></main>" : (const char *)map_html_start);
    sink_text(out, rest);
    sink_text(out, "<script id=\"data\" type=\"application/json\">");
    struct json_writer *json = json_writer_new(out, false);
    json_string(json, "title", title);
    return json;
}

/* Frees `json`. */
static void end_page(struct byte_sink *out, const struct site *site, const char *folder,
                     struct json_writer *json)
{
    json_writer_finish(json);
    if (site) {
        sink_text(out, "</script>\n<script src=\"");
        write_shared_url(out, site, folder, SCRIPT_NAME);
        sink_text(out, "\">");
    } else {
        sink_text(out, "</script>\n<script>\n");
        viewer_write_script(out);
    }
    sink_text(out, "</script>\n</body>\n</html>\n");
}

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
    struct member_layout layout =
        member_layout(page->session, index, &page->slices->items[0].scene->view);
    struct grid grid = layout.grid;
    struct affine to_output = layout.to_output;
    struct rect cells = layout.cells;
    struct arena scratch = {0};
    json_begin_object(json, NULL);
    json_string(json, "name", member_name(&scratch, page->session->world, index));
    write_point(json, "at", layout.middle);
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
    json_begin_array(json, "tiles");
    for (size_t first = 0, end = 0; first < slice->pieces.count; first = end) {
        while (end < slice->pieces.count && pieces[end].key - pieces[first].key == end - first)
            end++;
        write_run(json, pieces + first, end - first);
    }
    json_end_array(json);
    json_end_object(json);
}

/* Hundredths of a pixel keep the pages short. */
static struct point rounded(struct point point)
{
    return (struct point){round(point.x * 100) / 100, round(point.y * 100) / 100};
}

static void write_door_ends(struct json_writer *json, const char *key, const door_end_list *ends,
                            const struct place_index *here)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < ends->count; i++) {
        const struct door_end *end = &ends->items[i];
        json_begin_object(json, NULL);
        json_string(json, "name", end->map_name);
        if (end->page != here)
            json_string(json, "folder", end->page->folder);
        if (end->marker_id)
            json_string(json, "marker", end->marker_id);
        else if (end->has_point)
            write_point(json, "at", rounded(end->point));
        json_end_object(json);
    }
    json_end_array(json);
}

/* Opens the marker's object, and writes what a search needs of it. */
static void begin_marker(struct json_writer *json, const struct landmark *marker,
                         const struct place_index *here)
{
    json_begin_object(json, NULL);
    json_string(json, "id", marker->id);
    json_string(json, "name", marker->name);
    json_string(json, "class", marker->class_name);
    if (here->is_world)
        json_string(json, "member", here->members.items[marker->member].name);
    if (!marker->properties.count)
        return;
    json_begin_array(json, "properties");
    for (size_t i = 0; i < marker->properties.count; i += 2)
        json_strings(json, NULL, &marker->properties.items[i], 2);
    json_end_array(json);
}

static void write_links(struct json_writer *json, const struct place_index *here,
                        const struct site *site)
{
    if (site) {
        json_begin_object(json, "site");
        json_string(json, "title", site->title);
        json_string(json, "folder", here->folder);
        json_begin_array(json, "memberFolders");
        for (size_t i = 0; i < here->members.count; i++) {
            const struct place_index *page = here->members.items[i].listing_page;
            if (page && !page->is_world)
                json_string(json, NULL, page->folder);
        }
        json_end_array(json);
        json_end_object(json);
    }
    write_door_ends(json, "entrances", &here->entrances, here);
    json_begin_array(json, "markers");
    for (size_t i = 0; i < here->marker_count; i++) {
        const struct landmark *marker = &here->landmarks.items[i];
        begin_marker(json, marker, here);
        json_real(json, "x", rounded(marker->point).x);
        json_real(json, "y", rounded(marker->point).y);
        json_position(json, "place", marker->place);
        if (marker->destinations.count)
            write_door_ends(json, "doors", &marker->destinations, here);
        json_end_object(json);
    }
    json_end_array(json);
}

struct digest map_page_hash_links(const struct place_index *place_index, const struct site *site)
{
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    json_string(json, "viewer", site ? site->viewer_version : NULL);
    write_links(json, place_index, site);
    json_writer_finish(json);
    struct digest hash = digest_of(text.held.items, text.held.count);
    free(text.held.items);
    return hash;
}

/* A broken map keeps the page of an earlier version, which the viewer must still read. So keys keep
 * their names, and a piece is a tile here. */
void map_page_write(struct byte_sink *out, const struct map_page *page)
{
    const struct pyramid_levels *levels = page->levels;
    struct json_writer *json = begin_page(out, page->site, page->place_index->folder, page->title);
    json_integer(json, "width", levels->size.x);
    json_integer(json, "height", levels->size.y);
    json_integer(json, "tileSize", levels->piece_side);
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
    end_page(out, page->site, page->place_index->folder, json);
}

static void write_feature(struct json_writer *json, const struct landmark *marker)
{
    json_begin_object(json, NULL);
    json_string(json, "type", "Feature");
    json_string(json, "id", marker->id);
    json_begin_object(json, "geometry");
    json_string(json, "type", "Point");
    write_point(json, "coordinates", rounded(marker->point));
    json_end_object(json);
    json_begin_object(json, "properties");
    json_string(json, "name", marker->name);
    json_string(json, "class", marker->class_name);
    for (size_t i = 0; i < marker->properties.count; i += 2) {
        const char *name = marker->properties.items[i];
        if (strcmp(name, "name") != 0 && strcmp(name, "class") != 0)
            json_string(json, name, marker->properties.items[i + 1]);
    }
    json_end_object(json);
    json_end_object(json);
}

void markers_write_geojson(struct byte_sink *out, const struct place_index *place_index)
{
    struct json_writer *json = json_writer_new(out, false);
    json_string(json, "type", "FeatureCollection");
    json_begin_array(json, "features");
    for (size_t i = 0; i < place_index->marker_count; i++)
        write_feature(json, &place_index->landmarks.items[i]);
    json_end_array(json);
    json_writer_finish(json);
}

/* Lists the site's maps for its index or its search. A map that is shown in several pages has its
 * markers counted and searched in only one. Returns how many markers there are. */
static int64_t write_maps(struct json_writer *json, const struct site *site, bool is_for_search)
{
    int64_t marker_count = 0;
    json_begin_array(json, "maps");
    for (size_t i = 0; i < site->maps->count; i++) {
        const struct place_index *map = site->maps->items[i];
        if (!map->has_page)
            continue;
        json_begin_object(json, NULL);
        json_string(json, "folder", map->folder);
        json_string(json, "name", path_name(map->folder));
        json_integer(json, "markerCount", (int64_t)map->marker_count);
        if (map->is_reached)
            json_integer(json, "doorsFromStart", map->doors_from_start);
        json_begin_array(json, "markers");
        for (size_t k = 0; k < map->marker_count; k++) {
            const struct landmark *marker = &map->landmarks.items[k];
            bool is_listed = map->members.items[marker->member].listing_page == map;
            marker_count += is_listed;
            if (is_listed && is_for_search) {
                begin_marker(json, marker, map);
                json_end_object(json);
            }
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    return marker_count;
}

void index_page_write(struct byte_sink *out, const struct site *site)
{
    struct json_writer *json = begin_page(out, site, "", site->title);
    json_string(json, "extension", piece_extension(site->thumbnail_format));
    int64_t marker_count = write_maps(json, site, false);
    json_integer(json, "markerCount", marker_count);
    end_page(out, site, "", json);
}

/* It is a script, since a page that is opened from a folder may not fetch data. */
void search_list_write(struct byte_sink *out, const struct site *site)
{
    sink_text(out, "window.tmrenderSearch = ");
    struct json_writer *json = json_writer_new(out, false);
    write_maps(json, site, true);
    json_writer_finish(json);
    sink_text(out, ".maps;\n");
}
