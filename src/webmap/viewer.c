#include "webmap/viewer.h"

#include "files/file_source.h"
#include "files/json_writer.h"
#include "files/markup.h"
#include "files/output_file.h"
#include "files/pages/page_seal.h"
#include "files/path.h"
#include "platform/embed.h"

#include <stdlib.h>
#include <string.h>

EMBED(viewer_html, "src/webmap/viewer.html");
EMBED(viewer_css, "src/webmap/viewer.css");
EMBED(viewer_js, "src/webmap/viewer.js");
EMBED(leaflet_css, LEAFLET_DIR "/leaflet.css");
EMBED(leaflet_js, LEAFLET_DIR "/leaflet.min.js");

static void write_point(struct json_writer *json, struct affine transform, struct point point)
{
    point = affine_apply(transform, point);
    json_begin_array(json, NULL);
    json_real(json, NULL, point.x);
    json_real(json, NULL, point.y);
    json_end_array(json);
}

/* A map's own cells, and any others that its layers hold. */
static struct rect cells_of(const struct map *map)
{
    struct rect cells =
        map->infinite ? (struct rect){0} : rect_at(0, 0, map->grid.columns, map->grid.rows);
    for (const struct layer *layer = map->layers; map->infinite && layer; layer = layer->next)
        if (layer->cells)
            cells = rect_union(cells, rect_moved(cells_block_bounds(layer->cells),
                                                 layer->cell_shift.x, layer->cell_shift.y));
    return cells;
}

/* Every grid repeats after two cells, so a few cells describe it, and the page needs to know
 * nothing of orientations. */
static void write_map(struct json_writer *json, const struct viewer *viewer,
                      struct placed_map placed)
{
    static const struct point samples[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}};
    struct grid grid = scene_grid(&viewer->session->options, placed.map);
    struct affine to_output =
        affine_then(affine_shift((double)placed.position.x, (double)placed.position.y),
                    viewer->scene->view.world_to_output);
    struct rect cells = cells_of(placed.map);
    json_begin_object(json, NULL);
    json_string(json, "name", path_name(placed.map->path));
    json_integers(json, "cells", (int64_t[]){cells.left, cells.top, cells.right, cells.bottom}, 4);
    json_begin_array(json, "middles");
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        write_point(json, to_output, grid_cell_middle(&grid, samples[i]));
    json_end_array(json);
    struct point corners[MAX_CELL_CORNERS];
    json_begin_array(json, "outline");
    struct position anchor = grid_anchor(&grid, 0, 0);
    to_output = affine_then(affine_shift((double)anchor.x / 2, (double)anchor.y / 2), to_output);
    for (size_t i = 0, count = grid_cell_corners(&grid, corners); i < count; i++)
        write_point(json, to_output, corners[i]);
    json_end_array(json);
    json_end_object(json);
}

/* Runs down a column: zoom, x, the first y and how many. */
static void write_web_tiles(struct json_writer *json, const web_tile_keys *web_tiles)
{
    json_begin_array(json, "runs");
    for (size_t first = 0, end = 0; first < web_tiles->count; first = end) {
        while (end < web_tiles->count &&
               web_tiles->items[end] - web_tiles->items[first] == end - first)
            end++;
        struct web_tile web_tile = web_tile_of_key(web_tiles->items[first]);
        json_integers(json, NULL,
                      (int64_t[]){web_tile.zoom, web_tile.x, web_tile.y, (int64_t)(end - first)},
                      4);
    }
    json_end_array(json);
}

static void write_facts(struct byte_sink *out, const struct viewer *viewer)
{
    const struct pyramid_levels *levels = viewer->levels;
    const struct world *world = viewer->session->world;
    struct json_writer *json = json_writer_new(out, false);
    json_begin_object(json, NULL);
    json_integer(json, "width", levels->size.x);
    json_integer(json, "height", levels->size.y);
    json_integer(json, "pieceSize", levels->web_tile_side);
    json_integer(json, "topZoom", levels->top_zoom);
    json_integer(json, "firstZoom", levels->first_zoom);
    json_integer(json, "lastZoom", levels->last_zoom);
    json_begin_array(json, "maps");
    for (size_t i = 0; i < world->map_count; i++)
        write_map(json, viewer, world->maps[i]);
    json_end_array(json);
    write_web_tiles(json, viewer->web_tiles);
    json_end_object(json);
    json_writer_free(json);
}

/* Less any comment that names a source map, which the folder does not have. */
static void write_asset(struct byte_sink *out, const unsigned char *asset)
{
    const char *text = (const char *)asset, *end = strstr(text, "# sourceMappingURL=");
    sink_append(out, text, end ? (size_t)(end - text) - strlen("//") : strlen(text));
}

static void write_page(struct byte_sink *out, const struct viewer *viewer)
{
    const char *title = path_name(viewer->session->world->path);
    const char *rest = markup_print_up_to(out, (const char *)viewer_html_start, "{signature}");
    sink_text(out, VIEWER_SIGNATURE);
    rest = markup_print_up_to(out, rest, "{title}");
    markup_print_text(out, title);
    rest = markup_print_up_to(out, rest, "{styles}");
    write_asset(out, leaflet_css_start);
    write_asset(out, viewer_css_start);
    rest = markup_print_up_to(out, rest, "{title}");
    markup_print_text(out, title);
    rest = markup_print_up_to(out, rest, "{facts}");
    write_facts(out, viewer);
    rest = markup_print_up_to(out, rest, "{leaflet}");
    write_asset(out, leaflet_js_start);
    rest = markup_print_up_to(out, rest, "{viewer}");
    write_asset(out, viewer_js_start);
    sink_text(out, rest);
}

static bool file_holds(const char *path, const struct bytes *text)
{
    char *old = allocate(text->count + 1, 1);
    ptrdiff_t size = file_read_start(&disk_files, path, old, text->count + 1);
    bool holds = size == (ptrdiff_t)text->count && !memcmp(old, text->items, text->count);
    free(old);
    return holds;
}

bool viewer_write(const struct viewer *viewer, const char *path, struct error *err)
{
    struct byte_sink page = {0};
    write_page(&page, viewer);
    page_seal(&page);
    bool written = file_holds(path, &page.held) ||
                   output_file_save(path, page.held.items, page.held.count, err);
    free(page.held.items);
    return written;
}
