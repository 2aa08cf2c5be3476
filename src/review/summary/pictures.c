#include "review/summary/pictures.h"

#include "base/color.h"
#include "files/output_file.h"
#include "files/path.h"
#include "raster/kernels.h"
#include "raster/surface.h"
#include "review/maps/change_output.h"

#include <stdio.h>
#include <stdlib.h>

#define FRAME_COLOR rgba(32, 34, 40, 255)
#define BACKDROP_COLOR rgba(96, 96, 104, 255) /* It shows through what is transparent. */
#define OUTLINE_COLOR rgba(0, 255, 255, 255)

enum {
    MAX_TOTAL_BYTES = 5 * 1000 * 1000,
    HASH_DIGITS = 16,
    MAX_ROWS = 3,
    MARGIN_CELLS = 2,
    IMAGE_CELL_SIDE = 16, /* An image has no cells of its own. */
    MAX_SAMPLES = 4,      /* A pixel that stands for many is the mean of so many a side. */
    /* These are in pixels of the picture, which they keep under 1,600 a side. */
    MAX_PANEL_WIDTH = 788,
    MAX_PANELS_HEIGHT = 1536,
    MAX_ENLARGED_SIDE = 400,
    MAX_THUMBNAIL_SIDE = 400,
    GAP = 8,
    OUTLINE_WIDTH = 2,
    LABEL_ROWS = 5,
    LABEL_ZOOM = 3,
    MIN_COLUMN_WIDTH = 29 * LABEL_ZOOM,
};

/* The labels need no font, so that the pictures and their names are the same on every machine. */
static const char *const labels[VERSION_COUNT][LABEL_ROWS] = {
    {
        "###  #### ####  ##  ###  ####",
        "#  # #    #    #  # #  # #   ",
        "###  ###  ###  #  # ###  ### ",
        "#  # #    #    #  # # #  #   ",
        "###  #### #     ##  #  # ####",
    },
    {
        " ##  #### ##### #### ### ",
        "#  # #      #   #    #  #",
        "#### ###    #   ###  ### ",
        "#  # #      #   #    # # ",
        "#  # #      #   #### #  #",
    },
};

/* Where the changes lie */

/* Merges areas that come within `reach` of each other, and then those that add the least between
 * them, until at most `limit` are left. */
static void add_area(struct area_set *set, struct rect area, size_t limit, struct position reach)
{
    if (rect_is_empty(area))
        return;
    set->items[set->count++] = area;
    for (;;) {
        size_t first = 0, second = 0;
        int64_t least = set->count > limit ? INT64_MAX : 0;
        for (size_t i = 0; i < set->count; i++) {
            for (size_t j = i + 1; j < set->count; j++) {
                struct rect a = set->items[i], b = set->items[j];
                int64_t added = rect_area(rect_union(a, b)) - rect_area(a) - rect_area(b);
                if (rects_overlap(rect_grown(a, reach.x, reach.y), b))
                    added = -1;
                if (added < least) {
                    least = added;
                    first = i;
                    second = j;
                }
            }
        }
        if (!second)
            return;
        set->items[first] = rect_union(set->items[first], set->items[second]);
        set->items[second] = set->items[--set->count];
    }
}

static void add_site(struct change_sites *sites, struct rect area)
{
    struct position reach = {ceil_divide(sites->cell_size.x, 2),
                             ceil_divide(sites->cell_size.y, 2)};
    add_area(&sites->areas, area, MAX_AREAS, reach);
}

static void add_cell_sites(struct change_sites *sites, const struct places *places,
                           const struct layer_versions *versions)
{
    enum version version = versions->layers[AFTER] ? AFTER : BEFORE;
    struct cell_tally tally = tally_changed_cells(versions);
    const struct map *map = versions->maps[version];
    const struct layer *layer = versions->layers[version];
    for (int64_t i = 0; tally.count <= FIRST_CELLS && i < tally.count; i++)
        add_site(sites, places_find_cell(places, map, layer, tally.first[i]));
    struct rect box = tally.box, all = {0};
    struct position corners[] = {{box.left, box.top},
                                 {box.right - 1, box.top},
                                 {box.left, box.bottom - 1},
                                 {box.right - 1, box.bottom - 1}};
    for (size_t i = 0; tally.count > FIRST_CELLS && i < COUNT_OF(corners); i++)
        all = rect_union(all, places_find_cell(places, map, layer, corners[i]));
    add_site(sites, all);
}

/* Objects and cells may change where no pixel does, as on a hidden layer. */
static void add_undrawn_sites(struct change_sites *sites, const struct places *places,
                              const struct report_entry *entry)
{
    const struct map_changes *changes = entry->changes;
    for (size_t i = 0; i < changes->objects.count; i++)
        add_site(sites, places_find_object(places, changes->objects.items[i].subject));
    for (size_t i = 0; i < changes->attributes.count; i++)
        if (!change_is_bookkeeping(&changes->attributes.items[i]))
            add_site(sites, places_find_object(places, changes->attributes.items[i].subject));
    for (size_t i = 0; !entry->pixels->count && i < changes->tile_layers.count; i++)
        add_cell_sites(sites, places, &changes->tile_layers.items[i].versions);
}

struct change_sites change_sites_find(const struct report_entry *entry, cluster_list clusters)
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, entry->sides);
    struct change_sites sites = {.cell_size = {IMAGE_CELL_SIDE, IMAGE_CELL_SIDE}};
    if (places.view) {
        const struct world *world = &places.request->world;
        const struct map *map = world->maps[0].map;
        struct rect cell = rect_at(0, 0, map->grid.tile_width, map->grid.tile_height);
        sites.cell_size =
            rect_size(rect_transformed(cell, affine_without_shift(places.view->world_to_output)));
        sites.is_world = world_has_own_file(world);
        if (!sites.is_world && entry->pixels->count)
            sites.cells = places_find_cells_under(&places, entry->pixels->box).cells;
        if (!sites.is_world && !map->infinite)
            sites.map_size = (struct position){map->grid.columns, map->grid.rows};
        add_undrawn_sites(&sites, &places, entry);
    }
    for (size_t i = 0; i < clusters.count; i++)
        add_site(&sites, clusters.items[i]);
    arena_free(&scratch);
    return sites;
}

/* Layout. A row has a panel for each version, and both show the same crop. */

struct panel {
    struct rect crop;
    int64_t zoom, shrink; /* One of them is 1. */
};

static int compare_crops(const void *left, const void *right)
{
    const struct rect *a = left, *b = right;
    return a->top != b->top ? COMPARE(a->top, b->top) : COMPARE(a->left, b->left);
}

static struct area_set choose_crops(const struct summary_picture *picture)
{
    struct position a = picture->pixels.size_before, b = picture->pixels.size_after;
    struct rect whole = rect_at(0, 0, max64(a.x, b.x), max64(a.y, b.y));
    if (!picture->paths[BEFORE] || !picture->paths[AFTER])
        return (struct area_set){1, {whole}};
    struct area_set crops = {0};
    struct position cell = picture->sites.cell_size;
    for (size_t i = 0; i < picture->sites.areas.count; i++) {
        struct rect crop =
            rect_grown(picture->sites.areas.items[i], MARGIN_CELLS * cell.x, MARGIN_CELLS * cell.y);
        add_area(&crops, rect_intersection(crop, whole), MAX_ROWS, cell);
    }
    LIST_SORT(crops, compare_crops);
    return crops;
}

/* Takes pixels of the map to those of the panel. */
static struct rect in_panel(struct panel panel, struct rect area)
{
    area = rect_moved(area, -panel.crop.left, -panel.crop.top);
    area = rect_in_steps(area, (struct position){panel.shrink, panel.shrink});
    return rect_magnified(area, (struct position){panel.zoom, panel.zoom});
}

static bool panel_fits(struct panel panel, struct position box, int64_t max_pixels)
{
    struct rect area = in_panel(panel, panel.crop);
    return area.right <= box.x && area.bottom <= box.y && rect_area(area) <= max64(max_pixels, 1);
}

static struct panel panel_of(struct rect crop, struct position box, int64_t max_pixels)
{
    struct panel panel = {crop, 1, 1};
    while (!panel_fits(panel, box, max_pixels))
        panel.shrink++;
    struct position enlarged = {MAX_ENLARGED_SIDE, MAX_ENLARGED_SIDE};
    while (panel.shrink == 1 &&
           panel_fits((struct panel){crop, panel.zoom + 1, 1}, enlarged, max_pixels))
        panel.zoom++;
    return panel;
}

/* Drawing */

/* Samples are spread evenly over the map's pixels, `count` to each of the panel's. */
static int64_t sample_at(struct panel panel, int64_t index, int64_t count)
{
    return (2 * index + 1) * panel.shrink / (2 * count * panel.zoom);
}

/* Gives red, green and blue 16 bits each, so that one addition sums all three. */
static uint64_t spread_channels(uint32_t color)
{
    if (alpha_of(color) != 255)
        color = pixel_over(premultiply(color), BACKDROP_COLOR);
    return (color & 0xff00ffU) | (uint64_t)channel_of(color, 1) << 32;
}

/* `out` starts at 0,0. What lies outside this version of the map is left as it is. */
static bool draw_crop(const struct surface *out, struct panel panel, struct row_source *rows,
                      struct error *err)
{
    struct position size = row_source_size(rows);
    struct rect crop = rect_intersection(panel.crop, rect_at(0, 0, size.x, size.y));
    if (rect_is_empty(crop))
        return true;
    size = rect_size(in_panel(panel, crop));
    int64_t count = min64(panel.shrink, MAX_SAMPLES);
    int64_t columns[MAX_PANEL_WIDTH * MAX_SAMPLES] = {0};
    for (int64_t i = 0; i < size.x * count; i++)
        columns[i] = min64(crop.left + sample_at(panel, i, count), crop.right - 1);
    uint32_t weight = (uint32_t)ceil_divide(1 << 16, count * count);
    for (int64_t y = 0; y < size.y; y++) {
        uint64_t sums[MAX_PANEL_WIDTH] = {0};
        for (int64_t i = y * count; i < (y + 1) * count; i++) {
            struct row row;
            int64_t source = min64(crop.top + sample_at(panel, i, count), crop.bottom - 1);
            if (!row_source_read_row(rows, source, &row, err))
                return false;
            for (int64_t j = 0; j < count; j++)
                for (int64_t x = 0; x < size.x; x++)
                    sums[x] += spread_channels(row.colors[columns[x * count + j]]);
        }
        uint32_t *pixels = surface_at(out, 0, y);
        for (int64_t x = 0; x < size.x; x++)
            pixels[x] =
                rgba((uint16_t)sums[x] * weight >> 16, (uint16_t)(sums[x] >> 32) * weight >> 16,
                     (uint16_t)(sums[x] >> 16) * weight >> 16, 255);
    }
    return true;
}

static void fill(const struct surface *out, struct rect area, uint32_t color)
{
    struct surface part = surface_part(out, area);
    surface_fill(&part, color);
}

/* It lies just outside the area, so that it hides no changed pixel. */
static void draw_outline(const struct surface *out, struct rect area, int64_t width, uint32_t color)
{
    struct rect outer = rect_grown(area, width, width);
    fill(out, (struct rect){outer.left, outer.top, outer.right, area.top}, color);
    fill(out, (struct rect){outer.left, area.bottom, outer.right, outer.bottom}, color);
    fill(out, (struct rect){outer.left, area.top, area.left, area.bottom}, color);
    fill(out, (struct rect){area.right, area.top, outer.right, area.bottom}, color);
}

/* A black edge lets them show on art of their own colour. */
static void draw_outlines(const struct surface *out, struct panel panel,
                          const struct area_set *areas)
{
    for (size_t i = 0; i < areas->count; i++) {
        if (!rect_contains(panel.crop, areas->items[i]))
            continue;
        draw_outline(out, in_panel(panel, areas->items[i]), OUTLINE_WIDTH + 1, COLOR_OPAQUE);
        draw_outline(out, in_panel(panel, areas->items[i]), OUTLINE_WIDTH, OUTLINE_COLOR);
    }
}

static void draw_label(const struct surface *out, enum version version, int64_t left)
{
    for (int64_t y = 0; y < LABEL_ROWS; y++)
        for (int64_t x = 0; labels[version][y][x]; x++)
            if (labels[version][y][x] == '#')
                fill(out,
                     rect_at(left + x * LABEL_ZOOM, GAP + y * LABEL_ZOOM, LABEL_ZOOM, LABEL_ZOOM),
                     COLOR_WHITE);
}

/* The caller frees the canvas's pixels, whatever the result. */
static bool draw_picture(const struct summary_picture *picture, const struct operand *operands,
                         int64_t max_pixels, struct surface *canvas, struct error *err)
{
    bool is_pair = picture->paths[BEFORE] && picture->paths[AFTER];
    struct area_set crops = choose_crops(picture);
    int64_t row_count = (int64_t)crops.count;
    struct position box = {MAX_THUMBNAIL_SIDE, MAX_THUMBNAIL_SIDE};
    if (is_pair)
        box = (struct position){MAX_PANEL_WIDTH,
                                min64(MAX_PANELS_HEIGHT / row_count, MAX_PANEL_WIDTH)};
    struct panel panels[MAX_ROWS];
    int64_t tops[MAX_ROWS + 1] = {is_pair ? 2 * GAP + LABEL_ROWS * LABEL_ZOOM : GAP};
    int64_t column_width = is_pair ? MIN_COLUMN_WIDTH : 0;
    for (int64_t i = 0; i < row_count; i++) {
        panels[i] = panel_of(crops.items[i], box, max_pixels / VERSION_COUNT / row_count);
        struct rect area = in_panel(panels[i], panels[i].crop);
        column_width = max64(column_width, area.right);
        tops[i + 1] = tops[i] + area.bottom + GAP;
    }
    struct rect whole = rect_at(0, 0, GAP + (1 + is_pair) * (column_width + GAP), tops[row_count]);
    *canvas = surface_of(allocate_unset((size_t)rect_area(whole), sizeof(uint32_t)), whole);
    surface_fill(canvas, FRAME_COLOR);
    for (enum version version = BEFORE; version <= AFTER; version++) {
        int64_t left = GAP + (is_pair && version == AFTER ? column_width + GAP : 0);
        if (is_pair)
            draw_label(canvas, version, left);
        for (int64_t i = 0; picture->paths[version] && i < row_count; i++) {
            struct surface out = *canvas;
            out.area = rect_moved(whole, -left, -tops[i]);
            if (!draw_crop(&out, panels[i], playback_state(operands[version].playback)->row_source,
                           err))
                return false;
            if (is_pair)
                draw_outlines(&out, panels[i], &picture->sites.areas);
        }
    }
    return true;
}

/* Files */

static void fill_from_canvas(void *context, int worker, struct rect area, unsigned char *out,
                             size_t stride)
{
    (void)worker;
    for (int64_t y = area.top; y < area.bottom; y++, out += stride)
        chosen_kernels()->pack_rgb(out, surface_at(context, area.left, y),
                                   (size_t)rect_width(area));
}

/* Most pictures take less than a byte a pixel. One that is too large is drawn again, smaller. */
static bool encode_picture(const struct summary_picture *picture, const struct operand *operands,
                           int64_t max_bytes, struct byte_sink *file, struct error *err)
{
    for (int64_t max_pixels = max_bytes;; max_pixels /= 2) {
        struct surface canvas;
        bool is_sound = draw_picture(picture, operands, max_pixels, &canvas, err);
        struct pixel_source source = {canvas.area.right, canvas.area.bottom, PIXELS_RGB,
                                      .context = &canvas, .fill = fill_from_canvas};
        struct encode_options encoding = {.format = FORMAT_PNG, .threads = 1};
        file->held.count = 0;
        is_sound = is_sound && image_encode(&source, &encoding, file, err);
        free(canvas.pixels);
        if (!is_sound || (int64_t)file->held.count <= max_bytes)
            return is_sound;
    }
}

static bool load_maps(const struct tree_comparison *trees, const struct summary_picture *picture,
                      struct operand operands[VERSION_COUNT], struct error *err)
{
    struct diff_settings settings = trees->settings;
    settings.animates = false;
    settings.encoding.threads = 1;
    for (enum version version = BEFORE; version <= AFTER; version++) {
        struct operand *operand = &operands[version];
        if (!picture->paths[version])
            continue;
        if (!comparison_load_map(trees, version, picture->paths[version], operand, err))
            return false;
        if (picture->pixels.is_timed
                ? !operand_prepare_moment(operand, &settings, picture->pixels.time, err)
                : !operand_prepare(operand, operand, &settings, err))
            return false;
    }
    return true;
}

struct picture_jobs {
    const struct picture_request *request;
    struct summary_picture *const *pictures;
    size_t count;
};

static bool write_picture(void *context, size_t index, struct error *err)
{
    const struct picture_jobs *jobs = context;
    const struct picture_request *request = jobs->request;
    struct summary_picture *picture = jobs->pictures[index];
    struct arena scratch = {0};
    struct operand loaded[VERSION_COUNT] = {{0}};
    struct byte_sink file = {0};
    bool is_sound = (!request->trees || load_maps(request->trees, picture, loaded, err)) &&
                    encode_picture(picture, request->trees ? loaded : request->operands,
                                   MAX_TOTAL_BYTES / (int64_t)jobs->count, &file, err);
    if (is_sound) {
        snprintf(picture->name.text, sizeof picture->name.text, "%.*s.png", HASH_DIGITS,
                 digest_to_text(digest_of(file.held.items, file.held.count)).digits);
        const char *path = path_join(&scratch, request->folder, picture->name.text);
        is_sound = overwrite_allows(request->rule, path, OVERWRITE_OURS, err) &&
                   output_file_save(path, file.held.items, file.held.count, err);
    }
    free(file.held.items);
    operand_free(&loaded[BEFORE]);
    operand_free(&loaded[AFTER]);
    arena_free(&scratch);
    return is_sound;
}

/* A picture that a user has rendered into the folder is tmrender's too, but has no such name. */
static bool is_stale(const struct picture_jobs *jobs, const char *name)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (!strcmp(jobs->pictures[i]->name.text, name))
            return false;
    return strspn(name, "0123456789abcdef") == HASH_DIGITS && !strcmp(name + HASH_DIGITS, ".png");
}

bool pictures_write(const struct picture_request *request, struct summary_picture *const *pictures,
                    size_t count, struct error *err)
{
    struct picture_jobs jobs = {request, pictures, count};
    bool is_sound =
        part_jobs_run((struct part_jobs){count, request->threads, write_picture, &jobs}, err);
    struct arena scratch = {0};
    const char **names = file_list_folder(&scratch, &disk_files, request->folder);
    for (; is_sound && *names; names++)
        if (is_stale(&jobs, *names))
            is_sound = overwrite_remove_stale(
                request->rule, path_join(&scratch, request->folder, *names), NULL, err);
    arena_free(&scratch);
    return is_sound;
}
