#include "raster/picture_private.h"

#include "base/color.h"
#include "raster/kept_indexes.h"

#include <stdlib.h>
#include <string.h>

enum {
    PATCH_ROWS = 64,
    TINY_BLOCK_PIXELS = 16,
    BLOCKS_PER_TABLE_STACK = 256,
    PROJECTED_BAND_ROWS = 32,
    HEAVY_SHRINK = 16,              /* in canvas pixels to one of the output */
    WORK_IN_BAND = 4 * 1024 * 1024, /* in canvas pixels */
    MIN_SHRUNKEN_ROWS = 4,
    HELD_BANDS_EACH = 8, /* for each thread */
    MAX_HELD_PIXELS = 256 * 1024,
};

struct picture_worker *picture_worker(struct picture *picture, int worker, pass_set passes)
{
    struct picture_worker *state = &picture->workers[worker];
    if (!state->painter)
        *state = (struct picture_worker){painter_new(picture->scene, picture->kernels),
                                         allocate_unset(PATCH_PIXELS, sizeof *state->patch)};
    painter_expect(state->painter, passes);
    return state;
}

void picture_pack_row(const struct picture *picture, const uint32_t *pixels, size_t count,
                      unsigned char *restrict out)
{
    const struct kept_palette *kept = picture->scene->kept;
    if (kept && picture->source.pixel_format == PIXELS_INDEXED)
        stand_ins_to_indexes(pixels, count, kept->empty_index, out);
    else if (kept)
        stand_ins_to_colors(kept, pixels, count, out);
    else if (picture->source.pixel_format == PIXELS_RGBA)
        picture->kernels->pack_rgba(out, pixels, count);
    else if (picture->source.pixel_format == PIXELS_RGB)
        picture->kernels->pack_rgb(out, pixels, count);
    else
        color_set_index(picture->palette, pixels, count, out);
}

void picture_draw_packed(struct picture *picture, int worker, pass_set passes, struct rect area,
                         unsigned char *out, size_t stride)
{
    struct picture_worker *state = picture_worker(picture, worker, passes);
    int64_t rows = clamp64(rect_height(area), 1, PATCH_ROWS);
    int64_t columns = min64(PATCH_PIXELS / rows, MAX_PATCH_WIDTH);
    for (int64_t top = area.top; top < area.bottom; top += rows) {
        for (int64_t left = area.left; left < area.right; left += columns) {
            struct surface patch = surface_of(
                state->patch, rect_intersection(rect_at(left, top, columns, rows), area));
            painter_draw(state->painter, &patch);
            unsigned char *column = out + (size_t)(left - area.left) * picture->source.pixel_format;
            for (int64_t y = top; y < patch.area.bottom; y++)
                picture_pack_row(picture, surface_at(&patch, left, y), (size_t)patch.stride,
                                 column + (size_t)(y - area.top) * stride);
        }
    }
}

struct rect picture_block_area(const struct picture *picture, struct position block)
{
    struct rect all = picture->blocks;
    struct rect area = rect_magnified(rect_at(block.x, block.y, 1, 1), picture->block_size);
    return rect_intersection(rect_moved(area, all.left, all.top), all);
}

static void pack_held_pixels(const struct picture *picture, struct rect area, unsigned char *out,
                             size_t stride)
{
    for (int64_t y = area.top; y < area.bottom; y++, out += stride)
        picture_pack_row(picture, surface_at(&picture->whole, area.left, y),
                         (size_t)rect_width(area), out);
}

static void fill(void *context, int worker, struct rect area, unsigned char *out, size_t stride)
{
    struct picture *picture = context;
    if (picture->whole.pixels)
        pack_held_pixels(picture, area, out, stride);
    else if (picture->table)
        stack_table_fill(picture, worker, area, out, stride);
    else if (picture->block_filter)
        block_filter_fill(picture->block_filter, worker, area, out, stride);
    else
        picture_draw_packed(picture, worker, ALL_PASSES, area, out, stride);
}

/* Returns 0 unless the output of each block is whole pixels that depend on that block alone. */
static int64_t scaled_block_side(int64_t side, struct ratio scale, enum filter filter)
{
    bool interpolates = filter == FILTER_SMOOTH && scale.numerator > scale.denominator;
    if (interpolates || side % scale.denominator)
        return 0;
    return side / scale.denominator * scale.numerator;
}

static struct rect scaled_index_area(const struct scene *scene, struct rect area)
{
    struct ratio x = scene->view.scale_x, y = scene->view.scale_y;
    area = rect_magnified(rect_moved(area, -scene->view.anchor.x, -scene->view.anchor.y),
                          (struct position){x.numerator, y.numerator});
    area = (struct rect){area.left / x.denominator, area.top / y.denominator,
                         area.right / x.denominator, area.bottom / y.denominator};
    return rect_moved(area, -scene->view.skipped.x, -scene->view.skipped.y);
}

static int64_t work_in_row(const struct scene *scene)
{
    return rect_area(scene->view.window) / scene->view.size.y;
}

static int64_t rows_in_shrunken_band(const struct scene *scene)
{
    return max64(WORK_IN_BAND / work_in_row(scene), MIN_SHRUNKEN_ROWS);
}

/* Bands are the unit of work, so a costly picture needs more of them than its bytes suggest. */
static int64_t best_band_rows(const struct picture *picture)
{
    const struct scene *scene = picture->scene;
    bool is_copied = picture->table || picture->whole.pixels;
    if (!is_copied && work_in_row(scene) >= HEAVY_SHRINK * scene->view.size.x)
        return rows_in_shrunken_band(scene);
    return scene->view.projected ? PROJECTED_BAND_ROWS : 0;
}

/* These bands are not the encoder's, so they can be thinner, and keep the threads evenly busy. */
static int64_t rows_in_held_band(const struct picture *picture)
{
    int64_t even_share =
        ceil_divide(picture->source.height, (int64_t)HELD_BANDS_EACH * picture->threads);
    return min64(rows_in_shrunken_band(picture->scene), max64(even_share, MIN_SHRUNKEN_ROWS));
}

static void draw_held_band(void *context, struct job job)
{
    struct picture *picture = context;
    int64_t rows = rows_in_held_band(picture);
    struct rect band = rect_at(0, (int64_t)job.index * rows, picture->source.width, rows);
    struct surface part =
        surface_part(&picture->whole, rect_intersection(band, picture->whole.area));
    block_filter_draw(picture->block_filter, job.worker, &part);
}

/* A minimap is drawn first and then looked at, since finding its colours from its stacks would
 * cost as much as drawing it. */
static void draw_and_hold(struct picture *picture)
{
    struct rect all = rect_at(0, 0, picture->source.width, picture->source.height);
    picture->block_filter = block_filter_new(picture);
    picture->whole = surface_of(allocate_unset((size_t)rect_area(all), sizeof(uint32_t)), all);
    size_t band_count = (size_t)ceil_divide(all.bottom, rows_in_held_band(picture));
    pipeline_run(&(struct pipeline){band_count, picture->threads, picture, draw_held_band, NULL});
}

/* Where a block shrinks to a few pixels, drawing the stacks is most of the work, and the filter
 * draws neighbours together. The table's cheaper blocks win only if there are very few stacks. */
static bool filter_beats_table(const struct picture *picture)
{
    const struct block_index *index = &picture->index;
    int64_t block_count = index->block_count.x * index->block_count.y;
    return picture->block_size.x * picture->block_size.y <= TINY_BLOCK_PIXELS &&
           block_count < (int64_t)index->stacks.count * BLOCKS_PER_TABLE_STACK;
}

static void prepare_fast_paths(struct picture *picture, enum pixel_format narrowest)
{
    const struct scene *scene = picture->scene;
    struct position size = {
        scaled_block_side(picture->index.block_size.x, scene->view.scale_x, scene->filter),
        scaled_block_side(picture->index.block_size.y, scene->view.scale_y, scene->filter)};
    if (size.x && size.y && size.x * size.y <= 4 * (int64_t)PATCH_PIXELS)
        picture->block_size = size;
    picture->blocks = scaled_index_area(scene, picture->index.area);
    bool can_filter = block_filter_serves(scene);
    bool tries_table = picture->block_size.x && !(can_filter && filter_beats_table(picture));
    if (narrowest != PIXELS_RGBA && !scene->kept) {
        bool is_small = scene->view.size.x * scene->view.size.y <= MAX_HELD_PIXELS;
        if (can_filter && !tries_table && is_small)
            draw_and_hold(picture);
        choose_pixel_format(picture, narrowest == PIXELS_INDEXED);
    }
    if (tries_table)
        stack_table_build(picture);
    if (can_filter && !picture->table && !picture->whole.pixels)
        picture->block_filter = block_filter_new(picture);
}

/* The palette is known, so the picture's colours need not be looked for. */
static void use_kept_palette(struct picture *picture, enum pixel_format narrowest)
{
    const struct color_map *map = &picture->scene->kept->map;
    picture->source.pixel_format = narrowest == PIXELS_INDEXED ? PIXELS_INDEXED : PIXELS_RGBA;
    picture->source.palette_size = map->count;
    memcpy(picture->source.palette, map->colors, sizeof map->colors);
}

struct picture *picture_new(const struct scene *scene, enum pixel_format narrowest, int threads)
{
    struct picture *picture = allocate(1, sizeof *picture);
    picture->scene = scene;
    picture->kernels = chosen_kernels();
    picture->threads = threads;
    bool drops_alpha = alpha_of(scene->background) == 255 && narrowest != PIXELS_RGBA;
    picture->source = (struct pixel_source){
        .width = scene->view.size.x,
        .height = scene->view.size.y,
        .pixel_format = drops_alpha ? PIXELS_RGB : PIXELS_RGBA,
        .context = picture,
        .fill = fill,
    };
    if (scene->kept)
        use_kept_palette(picture, narrowest);
    if (block_index_build(&picture->index, scene, threads))
        prepare_fast_paths(picture, narrowest);
    picture->source.best_band_rows = best_band_rows(picture);
    return picture;
}

void picture_free(struct picture *picture)
{
    for (int i = 0; i < MAX_WORKERS; i++) {
        painter_free(picture->workers[i].painter);
        free(picture->workers[i].patch);
    }
    block_filter_free(picture->block_filter);
    free(picture->whole.pixels);
    free(picture->palette);
    block_index_free(&picture->index);
    free(picture->stack_bytes);
    free(picture->table);
    free(picture);
}

const struct pixel_source *picture_source(const struct picture *picture)
{
    return &picture->source;
}

bool picture_is_clear(struct picture *picture, int worker, struct rect area)
{
    if (picture->scene->background)
        return false;
    return painter_is_blank(picture_worker(picture, worker, ALL_PASSES)->painter, area);
}
